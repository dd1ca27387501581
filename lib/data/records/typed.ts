/** A record that people typed. Where its text can be read in several ways, its equation tells which is meant. */
import { leavesOf } from "../../expression/compare.ts";
import { asTyped } from "../labels/arithmetic.ts";
import { readLabel, type Solution, type WarnedLabel } from "../labels/label.ts";
import { checkStatement } from "../limits.ts";
import type { Statement } from "../problem.ts";
import { twoWayNumbers, withDecimalPoints } from "../reading/commas.ts";
import { listNumberLength } from "../reading/list_number.ts";
import { type Found, plainQuantities, typedQuantities } from "../reading/typed.ts";

interface Candidate {
  readonly statement: Statement & Found;
  readonly label: WarnedLabel;
}

function candidate(text: string, found: Found, solution: Solution): Candidate {
  const statement = { text, ...found };
  checkStatement(statement);
  return { statement, label: readLabel(solution, statement, asTyped(found.quantities)) };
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

/** `decimalCommas` says whether the rest of the file writes them. */
export function typedRecord(text: string, solution: Solution, decimalCommas: boolean): Candidate {
  const inConvention = (commas: boolean): Candidate => {
    // A formula's commas stand between its arguments.
    const pointed = (cell: string): string =>
      commas && !/[a-z]\(/i.test(cell) ? withDecimalPoints(cell) : cell;
    const [equation, answer] = [solution.equation, solution.answer].map(pointed);
    return candidate(text, typedQuantities(text, commas), { ...solution, equation, answer });
  };
  let best = inConvention(decimalCommas);
  if (best.label.rejection !== null || missing(best).length > 0) {
    const cells = `${text} ${solution.equation} ${solution.answer}`;
    if (withDecimalPoints(cells) !== cells) best = better(best, inConvention(!decimalCommas));
    // An equation that counts `2.5万` as 2.5, or `3 dozen` as `3*12`, needs the number without its scale.
    const hasAmount = best.statement.quantities.some(({ text }) => /\d.*[\p{L} ]/u.test(text));
    if (hasAmount || listNumberLength(text) > 0) {
      best = better(best, candidate(text, plainQuantities(text), solution));
    }
  }
  if (!decimalCommas || best.label.expression !== null) return best;
  const doubts = [text, solution.answer].flatMap(twoWayNumbers).map((number) =>
    `"${number}" was read as ${withDecimalPoints(number).replace(",", "")}, as the file has decimal commas.`
  );
  return { ...best, statement: { ...best.statement, warnings: [...best.statement.warnings, ...doubts] } };
}
