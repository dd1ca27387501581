/** Finds the quantities in a problem's text. Each set of rules has a name, which a checkpoint records. */
import { checkList, wrongArgument } from "../support/arguments.ts";
import { FormatError, InputError } from "../support/errors.ts";
import { checkStatement } from "./limits.ts";
import type { Problem, Statement } from "./problem.ts";
import { benchmarkQuantities } from "./reading/benchmark.ts";
import { throughLatex } from "./reading/latex.ts";
import { type Found, plainQuantities, typedQuantities } from "./reading/typed.ts";

export { languageOf } from "./language.ts";

/** The rules for text that a user types or brings in a file. */
export const TYPED_READING = "typed-2";
/** The rules that those replace. Runs that were started with them keep them. */
export const FIRST_TYPED_READING = "typed-1";
/** The conventions of Math23k and Ape210k. */
export const BENCHMARK_READING = "math23k-1";
/** The quantities are the ones that the file lists. Text that comes without a list is read as typed. */
export const LISTED_READING = "listed-1";

const READERS = new Map<string, (text: string) => Found>([
  [TYPED_READING, typedQuantities],
  [FIRST_TYPED_READING, plainQuantities],
  [BENCHMARK_READING, (text) => ({ quantities: benchmarkQuantities(text), warnings: [] })],
  [LISTED_READING, plainQuantities],
]);

/** A text with its quantities, and with warnings about what may have been misread. Throws past the limits. */
export function readStatement(
  text: string,
  reading: string = TYPED_READING,
): Statement & { warnings: string[] } {
  if (typeof text !== "string") throw wrongArgument("readStatement", "a problem's text", text);
  const read = READERS.get(reading);
  if (!read) {
    throw new FormatError(`The reading rules "${reading}" are from a newer version of the kit. Upgrade it.`);
  }
  checkStatement({ text, quantities: [] });
  const { quantities, warnings } = throughLatex(text, read);
  checkStatement({ text, quantities });
  return { text, quantities, warnings };
}

/** Throws unless each quantity stands in the text where it says. A model would be shown the wrong words otherwise. */
export function checkOffsets(what: string, { text, quantities }: Statement): void {
  const moved = quantities.find(({ text: written, start, end }, i) =>
    text.slice(start, end) !== written || start < (quantities[i - 1]?.end ?? 0)
  );
  if (!moved) return;
  throw new InputError(
    `${what} has a text that no longer matches its quantities: "${moved.text}" should be at ${moved.start} to ` +
      `${moved.end}, where the text has "${
        text.slice(moved.start, moved.end)
      }". After changing a text, find its ` +
      `quantities again with { ...problem, ...readStatement(text) }.`,
  );
}

/** Throws unless `call` was given a list of sound problems. */
export function checkProblems(call: string, problems: unknown): void {
  checkList(
    call,
    problems,
    "problems, such as a split of loadDataset's",
    "id",
    "text",
    "quantities",
    "expression",
  );
  for (const problem of problems as Problem[]) checkOffsets(`${call}: problem ${problem.id}`, problem);
}

/** A problem that was read by `reading`, for a model that reads typed text by the rules `own`. */
export function asReadBy<Item extends Statement>(own: string, problem: Item, reading: string): Item {
  return reading === TYPED_READING && own !== reading
    ? { ...problem, ...readStatement(problem.text, own) }
    : problem;
}
