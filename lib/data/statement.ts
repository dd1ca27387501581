/** Finds the quantities in a problem's text. Each set of rules has a name, which a checkpoint records. */
import { FormatError } from "../support/errors.ts";
import { checkStatement } from "./limits.ts";
import type { Quantity, Statement } from "./problem.ts";
import { benchmarkQuantities } from "./reading/benchmark.ts";
import { chineseNumerals } from "./reading/chinese.ts";
import { digitQuantities } from "./reading/digits.ts";
import { doubtsAbout } from "./reading/doubts.ts";
import { englishNumerals } from "./reading/english.ts";
import { addNumerals } from "./reading/numerals.ts";

export { languageOf } from "./language.ts";

/** The rules for text that a user types or brings in a file. */
export const TYPED_READING = "typed-1";
/** The conventions of Math23k and Ape210k. */
export const BENCHMARK_READING = "math23k-1";
/** The quantities are the ones that the file lists. Text that comes without a list is read as typed. */
export const LISTED_READING = "listed-1";

function readTyped(text: string): { quantities: Quantity[]; warnings: string[] } {
  const digits = digitQuantities(text);
  const { quantities, warnings } = addNumerals(digits, [...englishNumerals(text), ...chineseNumerals(text)]);
  return { quantities, warnings: [...doubtsAbout(text, digits), ...warnings] };
}

/** A text with its quantities, and with warnings about what may have been misread. Throws past the limits. */
export function readStatement(
  text: string,
  reading: string = TYPED_READING,
): Statement & { warnings: string[] } {
  if (![TYPED_READING, BENCHMARK_READING, LISTED_READING].includes(reading)) {
    throw new FormatError(`The reading rules "${reading}" are from a newer version of the kit. Upgrade it.`);
  }
  checkStatement({ text, quantities: [] });
  const { quantities, warnings } = reading === BENCHMARK_READING
    ? { quantities: benchmarkQuantities(text), warnings: [] }
    : readTyped(text);
  checkStatement({ text, quantities });
  return { text, quantities, warnings };
}
