/** Training, shown while it goes on. */
import { basename, join } from "node:path";
import type { Plan } from "../../study/plans.ts";
import { DEFAULT_OUT, readResults, type Result } from "../../study/results.ts";
import { type PlanOptions, runPlan } from "../../study/running/run_plan.ts";
import { isFinished, type PlannedRun } from "../../study/running/schedule.ts";
import { KitError } from "../../support/errors.ts";
import type { BatchEvent, TrainEvent } from "../../training/events.ts";
import type { Idea } from "../../method/idea.ts";
import { runName } from "../../config/identity.ts";
import type { Run } from "../../store/record.ts";
import { resolveConfig, type Settings } from "../../config/settings.ts";
import { loadSplits } from "../../training/splits.ts";
import { train } from "../../training/train.ts";
import { pictureOf } from "../render/picture.ts";
import { count } from "../words.ts";
import { curvesPlot, type Point } from "./curves.ts";
import { blue, htmlBundle, smallPrint, styled } from "./html.ts";
import { type Bundle, Output } from "./output.ts";
import { plotBundle } from "./plot.ts";
import { sketch } from "./sketch.ts";
import { runBundle } from "./tables.ts";

export interface ResultsFolder {
  /** The folder whose subfolder `runs` holds the runs. By default `results`. */
  results?: string;
}

const REDRAW_MILLISECONDS = 1000;

/** Gives a function that lets a batch through now and then, and every other event. */
function throttle(): (event: TrainEvent) => boolean {
  let last = -Infinity;
  return ({ kind }) => {
    if (kind === "batch" && performance.now() - last < REDRAW_MILLISECONDS) return false;
    last = performance.now();
    return true;
  };
}

function progressBundle(share: number, message: string): Bundle {
  const bar = styled("div", `${blue(0.9)};height:6px;width:${Math.round(100 * share)}%`, "");
  return htmlBundle(styled("div", `${blue(0.15)};margin-top:6px`, bar), smallPrint(message));
}

function describe({ epoch, done, batches, secondsLeft }: BatchEvent): string {
  return `Epoch ${epoch}, batch ${count(done)} of ${count(batches)}. About ${count(secondsLeft)} s left.`;
}

/** `train`, with live curves and then the scores. A finished run is shown from its record. */
export async function training(
  settings: Settings,
  { results = DEFAULT_OUT, idea }: ResultsFolder & { idea?: Idea } = {},
): Promise<Run> {
  const config = resolveConfig({ ...settings, idea: idea?.name ?? settings.idea });
  const [figure, status] = [new Output(), new Output()];
  const points: Point[] = [], isDue = throttle();
  let share = 0, validated = "";
  const say = (message: string): Promise<void> => status.show(progressBundle(share, message));
  const draw = (): Promise<void> => figure.show(htmlBundle(sketch(points, config.epochs)));
  function onEvent(event: TrainEvent): void {
    if (event.kind === "status") say(event.message);
    if (event.kind === "epoch" && event.record.validation) {
      validated = ` Validation accuracy: ${event.record.validation.source.toFixed(1)}%.`;
    }
    if (event.kind !== "batch") return;
    share = event.done / event.batches;
    points.push([config.epochs * share, event.loss]);
    if (isDue(event)) Promise.all([draw(), say(describe(event) + validated)]);
  }

  await draw();
  const { fingerprint } = await loadSplits(config, { onStatus: say });
  const run = await train(config, {
    out: join(results, "runs", runName(config, fingerprint)),
    idea,
    onEvent,
  });
  const plot = curvesPlot(`Training: preset ${config.preset} on ${basename(config.dataset)}`, run.history);
  await status.show(runBundle(run));
  await figure.show(plotBundle(plot, await pictureOf(plot)));
  return run;
}

/** `runPlan`, with a progress bar. It gives the results in the plan's order, and throws if a run failed. */
export async function plan(
  plan: Plan,
  { results, ...options }: ResultsFolder & Pick<PlanOptions, "jobs" | "ideas"> = {},
): Promise<Result[]> {
  const output = new Output(), isDue = throttle(), warnings = new Set<string>();
  let all: readonly PlannedRun[] = [], finishedBefore = 0;
  function say(message: string, part = 0): void {
    const done = all.filter(isFinished).length;
    output.show(
      progressBundle((done + part) / (all.length || 1), `${done} of ${all.length} runs. ${message}`),
    );
  }
  const runs = await runPlan(plan, {
    ...options,
    out: results,
    onStatus: say,
    onWarning: (message) => warnings.add(message),
    onEvent(event): void {
      if (event.kind === "schedule") {
        all = event.schedule.runs;
        finishedBefore = all.filter(isFinished).length;
      }
      if (event.kind !== "training" || !isDue(event.event)) return;
      const { run: { label }, event: step } = event;
      if (step.kind === "batch") say(`Now ${label}. ${describe(step)}`, step.done / step.batches);
      if (step.kind === "status") say(`Now ${label}. ${step.message}`);
      if (step.kind === "warning") warnings.add(`${label}: ${step.message}`);
    },
  });

  const failures = runs.filter(({ error }) => error !== null).map(({ label, error }) => `${label}: ${error}`);
  if (failures.length > 0) {
    throw new KitError(`Some runs failed. The others are saved.\n${failures.join("\n")}`);
  }
  const summary = `${runs.length} runs: ${
    runs.length - finishedBefore
  } trained now, ${finishedBefore} reused.`;
  await output.show(progressBundle(1, [summary, ...warnings].join(" ")));
  return await readResults(runs.map(({ folder }) => folder));
}
