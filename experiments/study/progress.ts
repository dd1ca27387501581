/** Shows a plan, and its runs as they train. Runs go side by side, so each line names its own. */
import type { PlanEvent } from "../../lib/study/running/run_plan.ts";
import { isFinished, type PlannedRun, type Schedule, timeLeft } from "../../lib/study/running/schedule.ts";
import type { BatchEvent } from "../../lib/training/events.ts";
import { aligned, counted, duration, note, warn } from "../cli/output.ts";

/** A run gets a line this often. */
const LINE_SECONDS = 30;

export function summaryOf({ runs, seconds, measured }: Schedule): string {
  const left = runs.filter((run) => !isFinished(run)).length;
  const basis = measured ? "going by finished runs" : "a rough guess until a run has finished";
  const time = left > 0 ? `: about ${duration(seconds)} (${basis})` : "";
  return `Preset ${runs[0].config.preset}: ${counted(runs.length, "run")}, ${
    runs.length - left
  } finished, ${left} to do${time}.`;
}

export function listingOf(schedule: Schedule): string[] {
  const rows = schedule.runs.map((
    run,
  ) => [run.name, run.label, run.status, isFinished(run) ? "" : duration(timeLeft(run))]);
  const unnamed = schedule.runs.some(({ needsDownload }) => needsDownload)
    ? ["A name that ends in ? follows from files that will be downloaded when the plan runs."]
    : [];
  return [...aligned([["run", "what", "status", "estimate"], ...rows]), "", ...unnamed, summaryOf(schedule)];
}

function batchLine({ config }: PlannedRun, { epoch, loss, secondsLeft }: BatchEvent): string {
  return `epoch ${epoch}/${config.epochs}, loss ${Number(loss).toFixed(3)}, ${duration(secondsLeft)} left`;
}

export function planDisplay(): (event: PlanEvent) => void {
  let runs: readonly PlannedRun[] = [];
  const lastLine = new Map<PlannedRun, number>();
  const said = new Set<string>();
  return (update) => {
    if (update.kind === "schedule") {
      runs = update.schedule.runs;
      return note(summaryOf(update.schedule));
    }
    const { run } = update;
    const tag = `[${runs.indexOf(run) + 1}/${runs.length}] ${run.label}:`;
    if (update.kind === "end") return note(`${tag} ${run.status === "ok" ? "finished" : run.status}`);

    const { event } = update;
    if (event.kind === "warning" || (event.kind === "status" && !lastLine.has(run))) {
      // What concerns the data or the backend comes again with every run.
      if (!said.has(event.message)) (event.kind === "status" ? note : warn)(`${tag} ${event.message}`);
      said.add(event.message);
    } else if (event.kind === "start") {
      lastLine.set(run, performance.now());
      note(
        `${tag} ${
          event.done > 0 ? `resuming after batch ${event.done} of ${event.batches}` : "training"
        } (${run.name})`,
      );
    } else if (event.kind === "batch" || event.kind === "status") {
      if (performance.now() - lastLine.get(run)! <= LINE_SECONDS * 1000) return;
      lastLine.set(run, performance.now());
      note(`${tag} ${event.kind === "status" ? event.message : batchLine(run, event)}`);
    }
  };
}
