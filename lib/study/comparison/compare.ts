/** Two systems on the same problems. docs/experiments.md is the guide. */
import type { Problem } from "../../data/problem.ts";
import { sizeOf } from "../../expression/compare.ts";
import type { NetworkName } from "../../method/networks.ts";
import { pathOf, type RunPath } from "../../store/run_path.ts";
import { checkOptions } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { compare, type Difference } from "../statistics/compare.ts";
import type { Sample } from "../statistics/sample.ts";
import { type ErrorKind, errorKindOf } from "./errors.ts";
import type { FileReading } from "./predictions/reading.ts";
import { type Side, SIDE_OPTIONS, type SideOptions } from "./side.ts";
import { lineUp, sharedIds, unseenIds } from "./sides.ts";

/** A tag with more values is a note on each problem, and no way to sort them. */
const MOST_VALUES = 50;

/** The first system and the second, each as one side for every seed. */
type Rivals = readonly (readonly Side[])[];

/** Answer accuracy in percent, and the first less the second in points, with a paired test. */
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
  /** How many runs each side has. With several, the scores are their means. */
  seeds: number;
  test: Difference["test"];
  /** The ids of the problems that only this side solves, with any of its seeds. */
  onlyFirst: string[];
  onlySecond: string[];
  slices: Slice[];
  /** How many of each side's mistakes are of each kind, over all its seeds. */
  errors: { kind: ErrorKind; first: number; second: number }[];
  /** The problems that either side is known to have trained on, and each side's own count, null if unknown. */
  overlap: {
    problems: number | null;
    first: number | null;
    second: number | null;
    rest: PairedScores | null;
  };
}

/** Null where several seeds have too few problems for a test. */
function differenceOn(rivals: Rivals, ids: readonly string[]): Difference | null {
  const [a, b] = rivals.map((sides): Sample =>
    new Map(
      sides.map(({ attempts }, seed) => [seed, new Map(ids.map((id) => [id, attempts.get(id)!.correct]))]),
    )
  );
  return compare([a, b]);
}

function scoresOn(rivals: Rivals, ids: readonly string[]): PairedScores | null {
  const found = differenceOn(rivals, ids);
  if (!found) return null;
  const { scores, value, interval, p } = found;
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
  rivals: Rivals,
  tagged: readonly { id: string; tag: string; value: string }[],
): Slice[] {
  const place = (tag: string): number => ["operators", "error"].indexOf(tag);
  const tags = [...Map.groupBy(tagged, ({ tag }) => tag)].sort(([a], [b]) => place(a) - place(b));
  return tags.flatMap(([tag, all]) => {
    const values = [...Map.groupBy(all, ({ value }) => value)];
    if (values.length > MOST_VALUES) return [];
    return values.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .flatMap(([value, own]) => {
        const scores = scoresOn(rivals, own.map(({ id }) => id));
        return scores ? [{ tag, value, ...scores }] : [];
      });
  });
}

function overlapOf(rivals: Rivals, ids: readonly string[], options: SideOptions): Comparison["overlap"] {
  const [first, second] = rivals.map((sides) =>
    sides.every(({ trainedOn }) => trainedOn) ? ids.length - unseenIds(sides, ids, {}).length : null
  );
  const unseen = unseenIds(rivals.flat(), ids, options), seen = ids.length - unseen.length;
  const rest = seen > 0 ? scoresOn(rivals, unseen) : null;
  return { problems: first === null && second === null ? null : seen, first, second, rest };
}

/**
 * Compares two runs, or a run and a file of any system's predictions, problem by problem. Given a list of runs on
 * each side, one for each seed, the test covers the choice of seeds too.
 *
 * ```ts ignore
 * const { difference, interval, onlyFirst } = await compareRuns("with-idea", "without");
 * ```
 */
export async function compareRuns(
  a: RunPath | readonly RunPath[],
  b: RunPath | readonly RunPath[],
  options: SideOptions = {},
): Promise<Comparison> {
  checkOptions("compareRuns", options, SIDE_OPTIONS);
  const paths = [a, b].map((side) => [side].flat().map(pathOf)), seeds = paths[0].length;
  if (seeds === 0 || paths[1].length !== seeds) {
    throw new InputError(
      `Give each side one run for every seed. The first has ${seeds}, and the second ${paths[1].length}.`,
    );
  }
  const found = await lineUp(paths.flat(), options), ids = sharedIds(found, options);
  const rivals = [found.sides.slice(0, seeds), found.sides.slice(seeds)]
    .map((sides) => sides.sort((a, b) => (a.seed ?? 0) - (b.seed ?? 0)));
  const whole = differenceOn(rivals, ids);
  if (!whole) throw new InputError("A comparison over several seeds needs ten problems or more.");
  if (!found.problems) {
    options.onWarning?.(
      "The dataset is not on this machine as it was, so there are no slices by tag or size.",
    );
  }

  const byId = new Map(found.problems?.map((problem) => [problem.id, problem]));
  // By problem, then by side, then by seed.
  const errors = ids.map((id) =>
    rivals.map((sides) => sides.map(({ attempts }) => errorKindOf(attempts.get(id)!, byId.get(id))))
  );
  const tagged = ids.flatMap((id, i) =>
    tagsOf(byId.get(id), errors[i].flat()).map(([tag, value]) => ({ id, tag, value }))
  );
  const only = (side: number): string[] =>
    ids.filter((_, i) => errors[i][side].includes(null) && !errors[i][1 - side].includes(null));
  const count = (kind: ErrorKind, side: number): number =>
    errors.flatMap((pair) => pair[side]).filter((error) => error === kind).length;
  const kinds = [...new Set(errors.flat(2))].filter((kind) => kind !== null).sort();
  return {
    sides: rivals.map((sides) => ({
      path: sides.map(({ path }) => path).join(", "),
      network: sides[0].network,
      ...sides[0].reading,
    })),
    ...scoresOn(rivals, ids)!,
    seeds,
    test: whole.test,
    onlyFirst: only(0),
    onlySecond: only(1),
    slices: slicesOf(rivals, tagged),
    errors: kinds.map((kind) => ({ kind, first: count(kind, 0), second: count(kind, 1) })),
    overlap: overlapOf(rivals, ids, options),
  };
}
