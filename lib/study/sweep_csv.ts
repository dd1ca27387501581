/** A sweep's scores as tidy CSV: one figure a line. */
import type { Run } from "../store/record.ts";
import { checkList, checkObject } from "../support/arguments.ts";
import { toCsv } from "../support/csv.ts";
import { type Sweep, sweepOf } from "./sweeps.ts";
import { settingOf, variedIn } from "./variations.ts";

const KINDS = ["answer", "equation"] as const;
const COLUMNS = ["seed", "network", "split", "metric", "value", "ci_low", "ci_high"];

/** A run that diverged keeps its lines, with no value. */
function linesOf({ record: { config, scores, status } }: Run): Record<string, unknown>[] {
  const networks = config.variant === "single" ? ["source"] as const : ["source", "subnetwork"] as const;
  const splits = Object.keys(scores).length > 0 ? Object.keys(scores) : ["test"];
  return networks.flatMap((network) =>
    splits.flatMap((split) =>
      KINDS.map((kind) => {
        const metric = `${kind}Accuracy` as const, own = status === "ok" ? scores[split][network] : null;
        const [value, ci_low, ci_high] = [own?.[metric], ...own?.[`${kind}Interval`] ?? []]
          .map((figure) => figure && Number(figure.toFixed(4)));
        return { seed: config.seed, network, split, metric, value, ci_low, ci_high };
      })
    )
  );
}

/** Each run as a point of its own, under the settings in which the runs differ. */
export function sweepAmong(runs: readonly Run[]): Sweep {
  const configs = runs.map(({ record: { config, data } }) => ({ ...config, dataset: data.name }));
  const settings = variedIn(configs);
  return sweepOf(runs.map((run, i) => ({
    values: Object.fromEntries(settings.map((name) => [name, settingOf(configs[i], name)])),
    runs: [run.record.name],
  })));
}

/**
 * CSV with a column for each varied setting, and then `seed, network, split, metric, value, ci_low, ci_high`. The
 * last two are the ends of that one run's 95% interval. Without a stored sweep, the varied settings are those in which the runs differ.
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
  return toCsv(lines, [...settings, ...COLUMNS]);
}
