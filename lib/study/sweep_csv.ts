/** A sweep's scores as tidy CSV: one figure a line. */
import type { Config } from "../config/config.ts";
import { decisiveSettings } from "../config/identity.ts";
import type { Run } from "../store/record.ts";
import { checkList, checkObject } from "../support/arguments.ts";
import { toCsv } from "../support/csv.ts";
import { type Sweep, sweepOf } from "./sweeps.ts";
import { armOf } from "./variations.ts";

const METRICS = ["answerAccuracy", "equationAccuracy"] as const;

/** A run that diverged keeps its lines, with no value. */
function linesOf({ record: { config, scores, status } }: Run): Record<string, unknown>[] {
  const networks = config.variant === "single" ? ["source"] as const : ["source", "subnetwork"] as const;
  const splits = Object.keys(scores).length > 0 ? Object.keys(scores) : ["test"];
  return networks.flatMap((network) =>
    splits.flatMap((split) =>
      METRICS.map((metric) => {
        const value = status === "ok" ? scores[split][network]?.[metric] : null;
        return { seed: config.seed, network, split, metric, value: value && Number(value.toFixed(4)) };
      })
    )
  );
}

/** Each run as a point of its own, under the settings in which the runs differ. */
export function sweepAmong(runs: readonly Run[]): Sweep {
  const configs = runs.map(({ record }) => record.config);
  const names = new Set(configs.flatMap((config) => decisiveSettings(config).map(([name]) => name)));
  const valueOf = ({ record: { config, data } }: Run, name: string): unknown =>
    name === "arm" ? armOf(config) : name === "dataset" ? data.name : config[name as keyof Config];
  const settings = ["dataset", "arm", ...names].filter((name) =>
    !["seed", "variant"].includes(name) && new Set(runs.map((run) => valueOf(run, name))).size > 1
  );
  return sweepOf(runs.map((run) => ({
    values: Object.fromEntries(settings.map((name) => [name, valueOf(run, name)])),
    runs: [run.record.name],
  })));
}

/**
 * CSV with a column for each varied setting, and then `seed, network, split, metric, value`. Without a stored
 * sweep, the varied settings are those in which the runs differ.
 *
 * ```ts ignore
 * await Deno.writeTextFile("sweep.csv", sweepCsv(await readResults("results")));
 * ```
 */
export function sweepCsv(runs: readonly Run[], sweep?: Sweep): string {
  checkList("sweepCsv", runs, "finished runs, such as what readResults gives", "record");
  if (sweep !== undefined) {
    checkObject("sweepCsv", sweep, "runs and then one of what readSweeps gives", "points");
  }
  const { settings, points } = sweep ?? sweepAmong(runs);
  const byName = new Map(runs.map((run) => [run.record.name, run]));
  const lines = points.flatMap((point) => {
    const values = Object.fromEntries(settings.map((name, i) => [name, point.values[i]]));
    return point.runs.flatMap((name) => byName.get(name) ?? []).flatMap(linesOf).map((line) => ({
      ...values,
      ...line,
    }));
  });
  return toCsv(lines, [...settings, "seed", "network", "split", "metric", "value"]);
}
