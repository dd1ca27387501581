/** The one training loop, for every arm. All that it does follows from the seed and from `progress`. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Problem } from "../data/problem.ts";
import type { LabelledExample } from "../model/example.ts";
import { Random } from "../support/random.ts";
import type { Trained } from "../store/checkpoint.ts";
import { evaluate } from "../solving/evaluation.ts";
import type { TrainEvent } from "./events.ts";
import type { Learner } from "../method/learner.ts";
import { closeEpoch, type Progress } from "../store/progress.ts";
import type { PerNetwork } from "../method/networks.ts";
import { ratesAt } from "./schedule.ts";
import { trainStep } from "../method/step.ts";

export interface Course {
  readonly trained: Trained;
  readonly learner: Learner;
  readonly examples: readonly LabelledExample[];
  readonly validation: readonly Problem[];
  /** Where to start. The loop keeps it up to date. */
  readonly progress: Progress;
  readonly signal?: AbortSignal;
}

async function validate({ trained, validation, signal }: Course): Promise<PerNetwork<number> | null> {
  if (validation.length === 0) return null;
  const { source, subnetwork } = (await evaluate(trained, validation, signal)).scores;
  return { source: source.answerAccuracy, subnetwork: subnetwork?.answerAccuracy ?? null };
}

function halvingWarning({ microBatchSize }: Learner): TrainEvent {
  const message = `The GPU's memory ran out, so the micro-batch size is now ${microBatchSize}. ` +
    `The result is the same up to rounding.`;
  return { kind: "warning", message };
}

/**
 * Trains to the last epoch, and yields after each batch and epoch, when the state is fit to save.
 * It ends early, with epochs missing from the history, if a loss is not finite.
 */
export async function* trainingLoop(course: Course): AsyncGenerator<TrainEvent> {
  const { learner, examples, progress, signal } = course, { config } = learner;
  const perEpoch = Math.ceil(examples.length / config.batchSize), batches = config.epochs * perEpoch;
  const session = { batches: 0, problems: 0, seconds: 0 };
  let clock = performance.now();
  function countTime(): void {
    const now = performance.now();
    const seconds = (now - clock) / 1000;
    clock = now;
    progress.seconds += seconds;
    session.seconds += seconds;
  }

  for (let epoch = progress.history.length; epoch < config.epochs; epoch++) {
    const order = new Random(config.seed, "order", epoch).shuffled(examples);
    for (let i = progress.batches.length; i < perEpoch; i++) {
      await sleep(0); // Lets a signal handler run, which setImmediate can starve for dozens of turns.
      signal?.throwIfAborted();
      // The authors' code prunes once, before training.
      if (i === 0 && (epoch === 0 || config.variant !== "released")) await learner.prune();

      const number = epoch * perEpoch + i,
        batch = order.slice(i * config.batchSize, (i + 1) * config.batchSize);
      const { microBatchSize } = learner;
      const losses = await trainStep(learner, batch, number, ratesAt(config, number, perEpoch));
      countTime();
      if (!Number.isFinite(losses.source.loss + (losses.subnetwork?.loss ?? 0))) return;
      progress.batches.push(losses);
      if (learner.microBatchSize < microBatchSize) yield halvingWarning(learner);

      session.batches++;
      session.problems += batch.length;
      yield {
        kind: "batch",
        epoch: epoch + 1,
        done: number + 1,
        batches,
        loss: losses.source.loss,
        kl: losses.source.kl,
        problemsPerSecond: session.problems / session.seconds,
        secondsLeft: (batches - number - 1) * session.seconds / session.batches,
      };
    }
    const validation = await validate(course);
    countTime();
    closeEpoch(progress, ratesAt(config, (epoch + 1) * perEpoch - 1, perEpoch).decoder, validation);
    yield { kind: "epoch", record: progress.history[epoch] };
  }
}
