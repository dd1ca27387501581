/** One run, as `train` and `quickstart` make it: with progress shown, and saved on Ctrl-C. */
import type { TrainEvent } from "../../lib/training/events.ts";
import type { Run } from "../../lib/store/record.ts";
import { resolveConfig, type Settings } from "../../lib/config/settings.ts";
import { train } from "../../lib/training/train.ts";
import { note, warn } from "./output.ts";
import { shortPath } from "./paths.ts";
import { TrainingDisplay } from "./progress.ts";
import { interruptible } from "./signals.ts";

export async function trainInView(settings: Settings, out?: string): Promise<Run> {
  using display = new TrainingDisplay(resolveConfig(settings));
  let hasStarted = false;
  const run = await interruptible((signal, arm) => {
    const onEvent = (event: TrainEvent): void => {
      hasStarted ||= event.kind === "start";
      if (hasStarted || event.kind === "status" && event.isTraining) arm();
      display.show(event);
    };
    signal.addEventListener("abort", () => display.clearBar());
    return train(settings, { out, signal, onEvent });
  }, { armed: false });

  if (!hasStarted) note(`${shortPath(run.folder)} already holds this run, finished.`);
  if (!hasStarted) run.record.warnings.forEach(warn);
  if (run.record.status === "diverged") {
    note("A lower --learning-rate or --alpha may keep it from diverging.");
  }
  return run;
}
