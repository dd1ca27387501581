/** What holds for all the records of a file: the version of the reading, and how its numbers are written. */
import type { Row } from "../files/columns.ts";
import { readClarified } from "../labels/clarified.ts";
import { readLabel } from "../labels/label.ts";
import type { ReadingVersion } from "../problem.ts";
import { evidenceInArithmetic, evidenceInTexts } from "../reading/commas.ts";
import { cellText } from "./cells.ts";

export interface Conventions {
  readonly version: ReadingVersion;
  /** People type the texts, and a program may have written the equations and answers, so the two can differ. */
  readonly decimalCommas: { readonly inTexts: boolean; readonly inCells: boolean };
}

export const USUAL: Conventions = { version: 3, decimalCommas: { inTexts: false, inCells: false } };

export function labelReaderOf(version: ReadingVersion): typeof readLabel {
  return version === 3 ? readClarified : readLabel;
}

/** Texts and cells each follow most of their own kind, and else the other kind. */
export function conventionsOf(rows: readonly Row[], version = USUAL.version): Conventions {
  if (version === 1) return { ...USUAL, version };
  const judged = version === 2 ? rows.slice(0, 1000) : rows;
  const start = (cell: unknown): string => cellText(cell).slice(0, 500);
  const texts = evidenceInTexts(
    judged.map(({ body, text }) => start(version === 2 || !body ? text : `${body} ${text}`)),
  );
  const cells = evidenceInArithmetic(
    judged.flatMap(({ equation, answer }) => [start(equation), start(answer)]),
  );
  if (version === 2) {
    const isUnanimous = texts.commas + cells.commas > 0 && texts.points + cells.points === 0;
    return { version, decimalCommas: { inTexts: isUnanimous, inCells: isUnanimous } };
  }
  const [inTexts, inCells] = [texts, cells].map(({ commas, points }) => commas - points);
  return { version, decimalCommas: { inTexts: (inTexts || inCells) > 0, inCells: (inCells || inTexts) > 0 } };
}
