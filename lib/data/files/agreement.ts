/** Two columns of one role, such as `ans` and `answer`, are as good as one where they say the same. */
import { InputError } from "../../support/errors.ts";
import { comesTo, type Figure, readStated } from "../labels/answer.ts";
import { attempt } from "../labels/arithmetic.ts";
import { formsOf } from "../labels/clarified.ts";
import { arithmeticText } from "../records/cells.ts";
import type { Role } from "./names.ts";

const NO_PROBLEM = { text: "", quantities: [] };

function figuresIn(cell: unknown): readonly Figure[] {
  const stated = attempt(() => readStated(formsOf(arithmeticText(cell), NO_PROBLEM)[0], NO_PROBLEM));
  return stated instanceof InputError ? [] : stated.figures;
}

/** The cell that says all that the others do, or null if they disagree. An answer may be rounded in the others. */
export function agreedCell(cells: readonly unknown[], role: Role): { cell: unknown } | null {
  // Beside an answer, true or false says whether some system found it.
  const filled = cells.filter((cell) => !/^(?:true|false|)$/i.test(arithmeticText(cell)));
  const squashed = (cell: unknown): string => arithmeticText(cell).replace(/\s/g, "").replace(/^x=/i, "");
  const covers = (exact: unknown, other: unknown): boolean =>
    squashed(exact) === squashed(other) ||
    role === "answer" &&
      figuresIn(exact).some(({ value }) => figuresIn(other).some((figure) => comesTo(value, figure)));
  if (filled.length === 0) return { cell: undefined };
  const cell = filled.find((exact) => filled.every((other) => covers(exact, other)));
  return cell === undefined ? null : { cell };
}
