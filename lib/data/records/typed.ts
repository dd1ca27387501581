/** A record that people typed. Where its text can be read in several ways, its equation tells which is meant. */
import { leavesOf } from "../../expression/compare.ts";
import { asTyped } from "../labels/arithmetic.ts";
import type { Solution, WarnedLabel } from "../labels/label.ts";
import { checkStatement } from "../limits.ts";
import type { Statement } from "../problem.ts";
import { twoWayNumbers, withDecimalPoints } from "../reading/commas.ts";
import { throughLatex } from "../reading/latex.ts";
import { listNumberLength } from "../reading/list_number.ts";
import { type Found, plainQuantities, typedQuantities } from "../reading/typed.ts";
import { type Conventions, labelReaderOf } from "./conventions.ts";

interface Candidate {
  readonly statement: Statement & Found;
  readonly label: WarnedLabel;
}

/** The numbers of the expression that the text lacks. */
function missing({ statement, label }: Candidate): number[] {
  const leaves = label.expression === null ? [] : leavesOf(label.expression);
  return leaves.filter((leaf) => !statement.quantities.some(({ value }) => value === leaf));
}

function better(first: Candidate, second: Candidate): Candidate {
  if (second.label.expression === null) return first;
  return first.label.expression === null || missing(second).length < missing(first).length ? second : first;
}

/** `hasNumericAnswer` says that the answer was stored as a number, and so in no convention. */
export function typedRecord(
  text: string,
  solution: Solution,
  { version, decimalCommas }: Conventions,
  hasNumericAnswer: boolean,
): Candidate {
  function candidate(read: (text: string) => Found, cells: Solution): Candidate {
    const statement = { text, ...version === 2 ? read(text) : throughLatex(text, read) };
    checkStatement(statement);
    return { statement, label: labelReaderOf(version)(cells, statement, asTyped(statement.quantities)) };
  }
  function inConvention(inTexts: boolean, inCells = inTexts): Candidate {
    // A formula's commas stand between its arguments.
    const pointed = (cell: string): string =>
      inCells && !/[a-z]\(/i.test(cell) ? withDecimalPoints(cell) : cell;
    const answer = hasNumericAnswer ? solution.answer : pointed(solution.answer);
    return candidate((text) => typedQuantities(text, inTexts), {
      ...solution,
      equation: pointed(solution.equation),
      answer,
    });
  }
  const { inTexts, inCells } = decimalCommas;
  let best = inConvention(inTexts, inCells);
  if (best.label.rejection !== null || missing(best).length > 0) {
    const cells = `${text} ${solution.equation} ${solution.answer}`;
    if (withDecimalPoints(cells) !== cells) {
      best = better(best, inConvention(!inTexts));
      if (inCells !== inTexts) best = better(best, inConvention(inTexts));
    }
    // An equation that counts `2.5万` as 2.5, or `3 dozen` as `3*12`, needs the number without its scale.
    const hasAmount = best.statement.quantities.some(({ text }) => /\d.*[\p{L} ]/u.test(text));
    if (hasAmount || listNumberLength(text) > 0) best = better(best, candidate(plainQuantities, solution));
  }
  if (best.label.expression !== null) return best;
  const swapped = [inTexts ? text : "", inCells && !hasNumericAnswer ? solution.answer : ""];
  const doubts = swapped.flatMap(twoWayNumbers).map((number) =>
    `"${number}" was read as ${withDecimalPoints(number).replace(",", "")}, as the file has decimal commas.`
  );
  return { ...best, statement: { ...best.statement, warnings: [...best.statement.warnings, ...doubts] } };
}
