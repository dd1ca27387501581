/** `probes.json`: what the probes found out about each problem. It holds ids, figures and expressions, and no text. */
import { join } from "node:path";
import { z } from "zod";
import { FormatError } from "../support/errors.ts";
import { writeAtomically } from "../support/files.ts";
import { checkSeal, sealed } from "./checksums.ts";
import { isStored, readText } from "./compressed.ts";

export const PROBES_FILE = "probes.json";
const VERSION = 2;

/**
 * How a prediction stands to the gold expression. A right answer comes from the `same` tree, an `equivalent`
 * one or `luck`, or is just `right` if there is no gold tree. A wrong one is `swapped` if exchanging operands
 * would give the gold tree, and otherwise `wrong`.
 */
export type Match = "same" | "equivalent" | "luck" | "right" | "swapped" | "wrong";

/** A figure is null where the problem has no gold expression, or the run has no such network or prediction. */
export interface ProbedProblem {
  id: string;
  /** The nodes of the gold expression. */
  size: number | null;
  /** The share of the training problems that have this shape of expression. */
  shapeShare: number | null;
  /** A training problem has the same words, numbers and punctuation aside. */
  wordingSeen: boolean;
  /** Its shape is not the one that its look-alikes in training suggest. */
  breaksShortcut: boolean | null;
  /** The networks' symmetric KL divergence per node, on the gold tree. */
  divergence: number | null;
  source: Match | null;
  subnetwork: Match | null;
  /** Right with the question removed. Null where that would remove a quantity, or everything. */
  sourceBlind: boolean | null;
  subnetworkBlind: boolean | null;
  /** Right with one irrelevant sentence inserted, and with four. Null in version 1 of the file. */
  sourceWith1: boolean | null;
  subnetworkWith1: boolean | null;
  sourceWith4: boolean | null;
  subnetworkWith4: boolean | null;
  /** The gold expression, where a network wrote an equivalent one. */
  gold: string | null;
}

export interface Probes {
  /** A hash of all the dataset's records, which is the same for each of its folds. */
  corpus: string;
  /** `planted` by a generator, which tagged each problem, or else the shape of its nearest `neighbour` in training. */
  shortcut: "planted" | "neighbour";
  /** Each test split, and a sample of the training problems as `train`. */
  splits: Record<string, ProbedProblem[]>;
}

const figure = z.number().nullable();
const flag = z.boolean().nullable();
const match = z.enum(["same", "equivalent", "luck", "right", "swapped", "wrong"]).nullable();
const problemSchema = z.object({
  id: z.string(),
  size: figure,
  shapeShare: figure,
  wordingSeen: z.boolean(),
  breaksShortcut: flag,
  divergence: figure,
  source: match,
  subnetwork: match,
  sourceBlind: flag,
  subnetworkBlind: flag,
  sourceWith1: flag.default(null),
  subnetworkWith1: flag.default(null),
  sourceWith4: flag.default(null),
  subnetworkWith4: flag.default(null),
  gold: z.string().nullable().default(null),
}) satisfies z.ZodType<ProbedProblem>;

/** A problem is stored as a list of values under shared column names, which takes a third of the space. */
const fileSchema = z.object({
  version: z.literal([1, VERSION]),
  corpus: z.string(),
  shortcut: z.enum(["planted", "neighbour"]),
  columns: z.array(z.string()),
  splits: z.record(z.string(), z.array(z.array(z.unknown()))),
});

function mapSplits<A, B>(splits: Record<string, A[]>, convert: (item: A) => B): Record<string, B[]> {
  return Object.fromEntries(Object.entries(splits).map(([name, items]) => [name, items.map(convert)]));
}

export async function writeProbes(folder: string, { splits, ...rest }: Probes): Promise<void> {
  const columns = problemSchema.keyof().options;
  const rows = mapSplits(splits, (problem) => columns.map((column) => problem[column]));
  const file = { version: VERSION, ...rest, columns, splits: rows };
  await writeAtomically(join(folder, PROBES_FILE), sealed(file));
}

/** What `take` makes of the checked file, or null if the run has none. */
async function withFile<T>(folder: string, take: (file: z.infer<typeof fileSchema>) => T): Promise<T | null> {
  const path = join(folder, PROBES_FILE);
  if (!await isStored(path)) return null;
  const text = await readText(path);
  try {
    const json = JSON.parse(text);
    checkSeal(path, text, json);
    return take(fileSchema.parse(json));
  } catch (cause) {
    throw new FormatError(
      `${path} is damaged or from a newer version of the kit. Update the kit, or delete the file and probe the run again.`,
      { cause },
    );
  }
}

/** Throws if the run's probes are damaged. It is much quicker than reading them. */
export async function checkProbes(folder: string): Promise<void> {
  await withFile(folder, () => null);
}

/** The run's probes, or null if it has none yet. */
export function readProbes(folder: string): Promise<Probes | null> {
  return withFile(folder, ({ corpus, shortcut, columns, splits }) => {
    const restore = (row: unknown[]): ProbedProblem => {
      const problem: Record<string, unknown> = {};
      columns.forEach((column, i) => problem[column] = row[i]);
      return problemSchema.parse(problem);
    };
    return { corpus, shortcut, splits: mapSplits(splits, restore) };
  });
}
