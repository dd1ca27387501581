/** Any settings against any values. */
import { ARMS } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import { keptUnder } from "../config/idea_options.ts";
import { checkAreRead } from "../config/parts.ts";
import { chosenIn, resolveConfig, resolveInPlan, type Settings } from "../config/settings.ts";
import { checkNoOptions, checkObject, wrongArgument } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { asArm, GRIDS, sweepPoint, type SweptSetting } from "./variations.ts";

/**
 * The values to try for each setting. The values of `idea` are ideas' files, or null for none.
 *
 * ```ts
 * const grid: Grid = { dropout: [0.1, 0.3], arm: ["scr", "equal-steps"] };
 * ```
 */
export type Grid = { readonly [Name in keyof Settings]?: readonly Settings[Name][] };

/** One value for each setting of a grid, in the grid's order. */
export type GridValues = Readonly<Record<string, unknown>>;

const MOST_POINTS = 10_000;
const SWEPT = Object.keys(GRIDS) as SweptSetting[];

/** Every combination of the values, with the last setting changing fastest. */
export function pointsOf(grid: Grid): GridValues[] {
  const takes = "the values of each setting, such as { dropout: [0.1, 0.3] }";
  checkObject("A grid", grid, takes);
  const settings = Object.entries(grid).map(([name, values]): [string, unknown[]] => {
    if (!Array.isArray(values) || values.length === 0) {
      throw wrongArgument(`A grid's ${name}`, "a list of values", values);
    }
    return [name, [...new Map(values.map((value) => [JSON.stringify(value), value])).values()]];
  });
  if (settings.length === 0) throw wrongArgument("A grid", takes, grid);
  const size = settings.reduce((product, [, values]) => product * values.length, 1);
  if (size > MOST_POINTS) {
    throw new InputError(`The grid has ${size} points, and the limit is ${MOST_POINTS}.`);
  }
  return settings.reduce<GridValues[]>(
    (points, [name, values]) =>
      points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );
}

/** A point that names its own idea or part must not inherit the hash of the settings' one. */
export function codeAt(point: GridValues): Settings {
  const { idea } = point as Settings;
  return {
    ...idea !== undefined && { idea: null, ideaFile: idea, ideaSource: null },
    ..."encoder" in point && { encoderSource: null },
    ..."decoder" in point && { decoderSource: null },
  };
}

/** The config at one point. An arm with no α or no pruning keeps none, whatever the grid says of them. */
export function configAt(settings: Settings, point: GridValues): Config {
  const { arm, idea, alpha: _, pruningRate: __, ...others } = point as Settings;
  let config = resolveInPlan({
    ...keptUnder(settings, { ...others, ideaFile: idea }),
    ...others,
    ...codeAt(point),
    ..."initFrom" in point && { initWeights: null },
  });
  if (arm !== undefined) {
    resolveConfig({ preset: config.preset, arm });
    config = asArm(config, arm);
  }
  for (const setting of SWEPT.filter((name) => name in point)) {
    if (arm === undefined || ARMS[arm][setting] > 0) {
      config = sweepPoint(config, setting, point[setting] as number);
    }
  }
  return resolveConfig(config);
}

/** A run for each combination of the grid's values. */
export function planGrid(settings: Settings, grid: Grid, ...extra: never[]): Config[] {
  checkNoOptions("planGrid", extra);
  checkObject("planGrid", settings, 'settings, such as { preset: "tiny" }, and then a grid');
  const configs = pointsOf(grid).map((point) => configAt(settings, point));
  checkAreRead(configs, [...chosenIn(settings), ...Object.keys(grid)]);
  return configs;
}
