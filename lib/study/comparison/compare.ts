/** Two systems on the same problems. docs/experiments.md is the guide. */
import { MAX_OVERLAP } from "../../data/overlap.ts";
import type { Problem } from "../../data/problem.ts";
import { sizeOf } from "../../expression/compare.ts";
import type { NetworkName } from "../../method/networks.ts";
import { pathOf, type RunPath } from "../../store/run_path.ts";
import { CALLBACK_OPTIONS, checkOptions } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { compare } from "../statistics/compare.ts";
import type { Sample } from "../statistics/sample.ts";
import { type ErrorKind, errorKindOf } from "./errors.ts";
import type { FileReading } from "./predictions/attempts.ts";
import { type CompareOptions, pairUp, type Side } from "./sides.ts";

/** A tag with more values is a note on each problem, and no way to sort them. */
const MOST_VALUES = 50;

/** Answer accuracy in percent, and the first less the second in points, with McNemar's test. */
export interface PairedScores {
  problems: number;
  first: number;
  second: number;
  difference: number;
  interval: [number, number];
  p: number;
}

/** The problems with one value of a tag. The tag `error` takes those where either side makes that kind. */
export interface Slice extends PairedScores {
  tag: string;
  value: string;
}

export interface Comparison extends PairedScores {
  /** A file of predictions also tells how it was read. */
  sides: ({ path: string; network: NetworkName | null } & Partial<FileReading>)[];
  /** The ids of the problems that only this side solves. */
  onlyFirst: string[];
  onlySecond: string[];
  slices: Slice[];
  /** How many of each side's mistakes are of each kind. */
  errors: { kind: ErrorKind; first: number; second: number }[];
  /** The problems that either side is known to have trained on, and each side's own count, null if unknown. */
  overlap: {
    problems: number | null;
    first: number | null;
    second: number | null;
    rest: PairedScores | null;
  };
}

function scoresOn(sides: readonly Side[], ids: readonly string[]): PairedScores {
  const [a, b] = sides.map(({ attempts }): Sample =>
    new Map([[1, new Map(ids.map((id) => [id, attempts.get(id)!.correct]))]])
  );
  const { scores, value, interval, p } = compare([a, b])!;
  return { problems: ids.length, first: scores![0], second: scores![1], difference: value, interval, p };
}

function tagsOf(
  problem: Problem | undefined,
  errors: readonly (ErrorKind | null)[],
): (readonly [string, string])[] {
  const { tags = {}, expression = null } = problem ?? {};
  const own = (tag: string): string => ["operators", "error"].includes(tag) ? `${tag} (column)` : tag;
  return [
    ...Object.entries(tags).map(([tag, value]) => [own(tag), value] as const),
    ...expression === null ? [] : [["operators", String((sizeOf(expression) - 1) / 2)] as const],
    ...[...new Set(errors)].flatMap((kind) => kind ? [["error", kind] as const] : []),
  ];
}

function slicesOf(
  sides: readonly Side[],
  tagged: readonly { id: string; tag: string; value: string }[],
): Slice[] {
  const place = (tag: string): number => ["operators", "error"].indexOf(tag);
  const tags = [...Map.groupBy(tagged, ({ tag }) => tag)].sort(([a], [b]) => place(a) - place(b));
  return tags.flatMap(([tag, all]) => {
    const values = [...Map.groupBy(all, ({ value }) => value)];
    if (values.length > MOST_VALUES) return [];
    return values.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .map(([value, own]) => ({ tag, value, ...scoresOn(sides, own.map(({ id }) => id)) }));
  });
}

function overlapOf(
  sides: readonly Side[],
  ids: readonly string[],
  { onWarning }: CompareOptions,
): Comparison["overlap"] {
  const [first, second] = sides.map(({ trainedOn }) =>
    trainedOn && ids.filter((id) => trainedOn.has(id)).length
  );
  const others = ids.filter((id) => !sides.some(({ trainedOn }) => trainedOn?.has(id)));
  const seen = ids.length - others.length;
  const rest = seen > 0 && others.length > 0 ? scoresOn(sides, others) : null;
  for (const { path } of sides.filter(({ network, trainedOn }) => network && !trainedOn)) {
    onWarning?.(
      `The overlap of ${path} with its training problems is unknown: it keeps no fingerprints of them.`,
    );
  }
  if (seen > MAX_OVERLAP * ids.length) {
    onWarning?.(
      `Overlap: one side or both trained on ${seen} of the ${ids.length} problems, which raises its score.`,
    );
  }
  return { problems: first === null && second === null ? null : seen, first, second, rest };
}

/**
 * Compares two runs, or a run and a file of any system's predictions, problem by problem.
 *
 * ```ts ignore
 * const { difference, interval, onlyFirst } = await compareRuns("with-idea", "without");
 * ```
 */
export async function compareRuns(a: RunPath, b: RunPath, options: CompareOptions = {}): Promise<Comparison> {
  checkOptions("compareRuns", options, {
    split: "text",
    network: "text",
    dataset: "text",
    columns: "an object",
    predictionColumn: "anything",
    idColumn: "anything",
    ...CALLBACK_OPTIONS,
  });
  const { sides, problems } = await pairUp([pathOf(a), pathOf(b)], options);
  const [first, second] = sides;
  const shared = [...first.attempts.keys()].filter((id) => second.attempts.has(id));
  if (shared.length === 0) {
    throw new InputError(
      "The two runs were scored on different problems. Score both on the same ones with --dataset.",
    );
  }
  const byId = new Map(problems?.map((problem) => [problem.id, problem]));
  const ids = shared.filter((id) => sides.every(({ attempts }) => attempts.get(id)!.correct !== null));
  if (ids.length === 0 || problems?.every(({ answer }) => answer === null)) {
    throw new InputError("The problems have no answers to score against.");
  }
  if (sides.some(({ attempts }) => attempts.size > ids.length)) {
    options.onWarning?.(`The two sides share only ${ids.length} problems, and the others are left out.`);
  }
  const unanswered = ids.filter((id) => byId.get(id)?.answer === null).length;
  if (unanswered > 0) {
    options.onWarning?.(
      `${unanswered} problems have no answer to score against, and count as wrong on both sides.`,
    );
  }
  if (!problems) {
    options.onWarning?.(
      "The dataset is not on this machine as it was, so there are no slices by tag or size.",
    );
  }

  const errors = ids.map((id) => sides.map(({ attempts }) => errorKindOf(attempts.get(id)!, byId.get(id))));
  const tagged = ids.flatMap((id, i) =>
    tagsOf(byId.get(id), errors[i]).map(([tag, value]) => ({ id, tag, value }))
  );
  const only = (side: number): string[] => ids.filter((_, i) => !errors[i][side] && errors[i][1 - side]);
  const count = (kind: ErrorKind, side: number): number =>
    errors.filter((pair) => pair[side] === kind).length;
  const kinds = [...new Set(errors.flat())].filter((kind) => kind !== null).sort();
  return {
    sides: sides.map(({ path, network, reading }) => ({ path, network, ...reading })),
    ...scoresOn(sides, ids),
    onlyFirst: only(0),
    onlySecond: only(1),
    slices: slicesOf(sides, tagged),
    errors: kinds.map((kind) => ({ kind, first: count(kind, 0), second: count(kind, 1) })),
    overlap: overlapOf(sides, ids, options),
  };
}
