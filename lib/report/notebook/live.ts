/** Training, shown while it goes on. */
import { basename, join, relative } from "node:path";
import type { Plan } from "../../study/plans.ts";
import { DEFAULT_OUT, readResults, type Result } from "../../study/results.ts";
import { type PlanOptions, runPlan } from "../../study/running/run_plan.ts";
import { isFinished, type PlannedRun } from "../../study/running/schedule.ts";
import { KitError } from "../../support/errors.ts";
import type { BatchEvent, TrainEvent, TrainOptions } from "../../training/events.ts";
import type { Run } from "../../store/record.ts";
import type { Settings } from "../../config/settings.ts";
import type { Grid } from "../../study/grid.ts";
import { layOutSweep } from "../../study/running/run_sweep.ts";
import { sweepAmong, sweepCsv } from "../../study/sweep_csv.ts";
import { csvOf, type Sweep, writeSweep } from "../../study/sweeps.ts";
import { checkOptions } from "../../support/arguments.ts";
import { forReader } from "../../support/cell_words.ts";
import { counted } from "../../support/plural.ts";
import { writeOwnFiles } from "../../support/own_files.ts";
import { configOf } from "../../training/request.ts";
import { trainIn } from "../../training/train.ts";
import { pictureOf } from "../render/picture.ts";
import { count } from "../words.ts";
import { curvesPlot, type Point } from "./curves.ts";
import { blue, htmlBundle, joined, link, type Rich, smallPrint, styled } from "./html.ts";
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

function progressBundle(share: number, message: string | Rich): Bundle {
  const bar = styled("div", `${blue(0.9)};height:6px;width:${Math.round(100 * share)}%`, "");
  return htmlBundle(styled("div", `${blue(0.15)};margin-top:6px`, bar), smallPrint(message));
}

function describe({ epoch, done, batches, secondsLeft }: BatchEvent): string {
  return `Epoch ${epoch}, batch ${count(done)} of ${count(batches)}. About ${count(secondsLeft)} s left.`;
}

/** `train`, with live curves and then the scores. A finished run is shown from its record. */
export async function training(
  settings: Settings,
  options: ResultsFolder & Pick<TrainOptions, "idea"> = {},
): Promise<Run> {
  checkOptions("show.training", options, { results: "text", idea: "anything" });
  const { results = DEFAULT_OUT, idea } = options;
  const config = await configOf(settings, idea);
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
  const run = await trainIn({ runs: join(results, "runs") }, config, { idea, onEvent }).catch(
    async (error) => {
      await Promise.all([status.clear(), points.length === 0 && figure.clear()]);
      throw error;
    },
  );
  const plot = curvesPlot(`Training: preset ${config.preset} on ${basename(config.dataset)}`, run);
  await status.show(runBundle(run));
  await figure.show(plotBundle(plot, await pictureOf(plot)));
  return run;
}

type Running = ResultsFolder & Pick<PlanOptions, "jobs" | "ideas">;

const RUNNING_OPTIONS = { results: "text", jobs: "a number", ideas: "a list" } as const;

/** Runs that failed for one reason share a line. */
function checkFailures(runs: readonly PlannedRun[]): void {
  const failed = runs.filter(({ error }) => error !== null);
  const reasons = Map.groupBy(failed, ({ error }) => error!.message);
  if (reasons.size === 0) return;
  if (reasons.size === 1 && failed.length === runs.length) throw new KitError([...reasons.keys()][0]);
  const lines = [...reasons].map(([reason, own]) => `${own.map(({ label }) => label).join("; ")}: ${reason}`);
  const saved = failed.length < runs.length ? " The others are saved." : "";
  throw new KitError(`${failed.length} of ${runs.length} runs failed.${saved} ${lines.join("\n")}`);
}

async function runInView(
  plan: Plan,
  { results = DEFAULT_OUT, ...options }: Running,
  sweep?: Sweep,
): Promise<Result[]> {
  const output = new Output(), isDue = throttle(), warnings = new Set<string>();
  let all: readonly PlannedRun[] = [], finishedBefore = 0;
  function say(message: string, part = 0): void {
    const done = all.filter(isFinished).length;
    output.show(
      progressBundle(
        (done + part) / (all.length || 1),
        `${done} of ${counted(all.length, "run")}. ${message}`,
      ),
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
  }).finally(() => output.clear());

  checkFailures(runs);
  const trained = runs.length - finishedBefore;
  const summary = `${counted(runs.length, "run")}: ${trained} trained now, ${finishedBefore} reused.`;
  const finished = await readResults(runs);
  const own = sweep ?? sweepAmong(finished);
  const [csv] = await writeOwnFiles(results, { [csvOf(own)]: sweepCsv(finished, own) });
  const parts = [
    `${summary} The scores are in `,
    link(relative(".", csv)),
    forReader([".", ...warnings].join(" ")),
  ];
  await output.show(progressBundle(1, joined(parts)));
  return finished;
}

/** `runPlan`, with a progress bar and a link to the scores as CSV. It gives the results in the plan's order, and throws if a run failed. */
export async function plan(plan: Plan, options: Running = {}): Promise<Result[]> {
  checkOptions("show.plan", options, RUNNING_OPTIONS);
  return await runInView(plan, options);
}

/** Trains a grid as `plan` does, and stores it. It gives what `buildReport` takes. */
export async function gridInView(
  settings: Settings,
  grid: Grid,
  given: Running & { seeds?: readonly number[] } = {},
): Promise<{ results: Result[]; sweep: Sweep }> {
  checkOptions("show.sweep", given, { seeds: "a list", ...RUNNING_OPTIONS });
  const { seeds, ...options } = given;
  const { results: out = DEFAULT_OUT, ideas } = options;
  const { plan, sweep } = await layOutSweep(settings, grid, { seeds, out, ideas });
  await writeSweep(out, sweep);
  return { results: await runInView(plan, options, sweep), sweep };
}
