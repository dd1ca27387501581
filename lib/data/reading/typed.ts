/** The quantities in text as people type it. */
import type { Quantity } from "../problem.ts";
import { amountsIn } from "./amounts.ts";
import { chineseNumerals } from "./chinese.ts";
import { withDecimalPoints, withSureDecimalPoints } from "./commas.ts";
import { digitQuantities, foldSigns } from "./digits.ts";
import { doubtsAbout } from "./doubts.ts";
import { englishNumerals } from "./english.ts";
import { listNumberLength } from "./list_number.ts";
import { addNumerals } from "./numerals.ts";

export interface Found {
  readonly quantities: Quantity[];
  readonly warnings: string[];
}

/** Stands for text that has been read. It is neither a letter, a digit nor a space. */
const READ = "\ufffc";

function blanked(text: string, start: number, end: number): string {
  return text.slice(0, start) + READ.repeat(end - start) + text.slice(end);
}

/** The rules `typed-1`: numbers in digits, and plain numerals. `known` quantities count as read. */
export function plainQuantities(text: string, known: readonly Quantity[] = []): Found {
  const digits = digitQuantities(text);
  const numerals = [...englishNumerals(text), ...chineseNumerals(text)];
  const { quantities, warnings } = addNumerals([...known, ...digits], numerals);
  return { quantities, warnings: [...doubtsAbout(text, digits), ...warnings] };
}

/** The rules `typed-2`, which add list numbers, decimal commas and amounts. `decimalCommas` makes every comma one. */
export function typedQuantities(text: string, decimalCommas = false): Found {
  const unlisted = blanked(text, 0, listNumberLength(text));
  const pointed = decimalCommas ? withDecimalPoints(unlisted) : withSureDecimalPoints(unlisted);
  const amounts = amountsIn(foldSigns(pointed).replaceAll("\u00a0", " "));
  const rest = amounts.reduce((rest, { start, end }) => blanked(rest, start, end), pointed);
  if (rest === text) return plainQuantities(text);
  const { quantities, warnings } = plainQuantities(rest, amounts);
  return {
    quantities: quantities.map((found) => ({ ...found, text: text.slice(found.start, found.end) })),
    warnings,
  };
}
