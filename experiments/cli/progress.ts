/** Shows a run as it trains: a bar in a terminal, and plain lines in a log. */
// @ts-types="@types/cli-progress"
import { SingleBar } from "cli-progress";
import type { BatchEvent, TrainEvent } from "../../lib/training/events.ts";
import type { EpochRecord } from "../../lib/store/record.ts";
import { counted, duration, note, warn } from "./output.ts";
import { shortPath } from "./paths.ts";

/** A log gets a line this often within an epoch. */
const LOG_SECONDS = 30;

/** `linewrap` leaves the terminal's own wrapping on, so a killed command cannot leave it switched off. */
export const BAR_LOOK = {
  barsize: 10,
  barCompleteChar: "█",
  barIncompleteChar: "░",
  linewrap: true,
} as const;

function losses(loss: number, kl: number | null): string {
  return `loss ${loss.toFixed(3)}${kl === null ? "" : `  KL ${kl.toFixed(3)}`}`;
}

function batchLine({ loss, kl, problemsPerSecond, secondsLeft }: BatchEvent): string {
  const speed = problemsPerSecond.toFixed(problemsPerSecond < 10 ? 1 : 0);
  return `${losses(loss, kl)}  ${speed} problems/s  ${duration(secondsLeft)} left`;
}

function epochLine({ loss, kl, validation, seconds }: EpochRecord): string {
  const subnetwork = validation?.subnetwork == null
    ? ""
    : `, sub-network ${validation.subnetwork.toFixed(1)}%`;
  const scores = validation ? `  validation ${validation.source.toFixed(1)}%${subnetwork}` : "";
  return `${losses(loss, kl)}${scores}  ${duration(seconds)}`;
}

/** Hold it with `using`, so that the terminal is left clean however the run ends. */
export class TrainingDisplay implements Disposable {
  readonly #preset: string;
  readonly #epochs: number;
  #bar: SingleBar | null = null;
  #lastLine = -Infinity;

  constructor({ preset, epochs }: { preset: string; epochs: number }) {
    [this.#preset, this.#epochs] = [preset, epochs];
  }

  show(event: TrainEvent): void {
    if (event.kind === "batch") return this.#showBatch(event);
    this.clearBar();
    if (event.kind === "status") note(event.message);
    else if (event.kind === "warning") warn(event.message);
    else if (event.kind === "epoch") note(`${this.#epoch(event.record.epoch)}  ${epochLine(event.record)}`);
    else {
      const { folder, data, parameters, done, batches } = event;
      note(
        `Preset ${this.#preset}: ${counted(parameters, "weight")}, ${counted(data.trained, "problem")} ` +
          `of ${data.name}, in ${shortPath(folder)}`,
      );
      if (data.rejected + data.inexpressible > 0) {
        note(
          `Not trained on: ${data.rejected} rejected, ${data.inexpressible} that the model cannot express`,
        );
      }
      if (done > 0) note(`Resuming after batch ${done} of ${batches}`);
    }
  }

  #epoch(epoch: number): string {
    return `epoch ${String(epoch).padStart(String(this.#epochs).length)}/${this.#epochs}`;
  }

  #showBatch(event: BatchEvent): void {
    const payload = { epoch: this.#epoch(event.epoch), line: batchLine(event) };
    if (!Deno.stderr.isTerminal() || Deno.env.get("TERM") === "dumb") {
      if (performance.now() - this.#lastLine < LOG_SECONDS * 1000) return;
      this.#lastLine = performance.now();
      note(`${payload.epoch}  batch ${event.done}/${event.batches}  ${payload.line}`);
    } else if (this.#bar) {
      this.#bar.update(event.done, payload);
    } else {
      this.#bar = new SingleBar({ format: "{epoch} {bar} {line}", clearOnComplete: true, ...BAR_LOOK });
      this.#bar.start(event.batches, event.done, payload);
    }
  }

  clearBar(): void {
    this.#bar?.stop();
    this.#bar = null;
  }

  [Symbol.dispose](): void {
    this.clearBar();
  }
}
