/** The one training loop, for every arm. All that it does follows from the seed and from `progress`. */
import { setTimeout as sleep } from "node:timers/promises";
import type { LabelledExample } from "../model/example.ts";
import { Random } from "../support/random.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { evaluate } from "../solving/evaluation.ts";
import { trainsRanker, withJudged } from "./bank.ts";
import type { TrainEvent } from "./events.ts";
import type { Learner } from "../method/learner.ts";
import { closeEpoch } from "../store/progress.ts";
import type { PerNetwork } from "../method/networks.ts";
import { ratesAt } from "./schedule.ts";
import type { RunRequest, TrainingState } from "./state.ts";
import { trainStep } from "../method/step.ts";

async function validate(
  { dataset: { validation }, signal }: RunRequest,
  trained: TrainedModel,
): Promise<PerNetwork<number> | null> {
  if (validation.length === 0) return null;
  const { source, subnetwork } = (await evaluate(trained, validation, signal)).scores;
  return { source: source.answerAccuracy, subnetwork: subnetwork?.answerAccuracy ?? null };
}

/** The examples at these indices, with what a ranker learns from them, if it is learning. */
async function batchAt(
  { learner: { networks, config }, examples, problems }: TrainingState,
  indices: readonly number[],
  epoch: number,
  number: number,
): Promise<LabelledExample[]> {
  const batch = indices.map((i) => examples[i]);
  if (!trainsRanker(config, epoch)) return batch;
  return await withJudged(networks, config, batch, indices.map((i) => problems[i]), number);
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
export async function* trainingLoop(request: RunRequest, state: TrainingState): AsyncGenerator<TrainEvent> {
  const { config, signal } = request;
  const { trained, learner, examples, progress } = state;
  const perEpoch = Math.ceil(examples.length / config.batchSize);
  const batches = config.epochs * perEpoch;
  const sinceStart = { batches: 0, problems: 0, seconds: 0 };
  let clock = performance.now();
  function countTime(): void {
    const now = performance.now();
    const seconds = (now - clock) / 1000;
    clock = now;
    progress.seconds += seconds;
    sinceStart.seconds += seconds;
  }

  for (let epoch = progress.history.length; epoch < config.epochs; epoch++) {
    const order = new Random(config.seed, "order", epoch).shuffled([...examples.keys()]);
    for (let i = progress.batches.length; i < perEpoch; i++) {
      await sleep(0); // Lets a signal handler run, which setImmediate can starve for dozens of turns.
      signal?.throwIfAborted();
      if (i === 0) await learner.beginEpoch(epoch);

      const number = epoch * perEpoch + i;
      const batch = await batchAt(
        state,
        order.slice(i * config.batchSize, (i + 1) * config.batchSize),
        epoch,
        number,
      );
      const { microBatchSize } = learner;
      const losses = await trainStep(learner, batch, number, ratesAt(config, number, perEpoch));
      countTime();
      if (!Number.isFinite(losses.source.loss + (losses.subnetwork?.loss ?? 0))) return;
      progress.batches.push(losses);
      if (learner.microBatchSize < microBatchSize) yield halvingWarning(learner);

      sinceStart.batches++;
      sinceStart.problems += batch.length;
      yield {
        kind: "batch",
        epoch: epoch + 1,
        done: number + 1,
        batches,
        loss: losses.source.loss,
        kl: losses.source.kl,
        problemsPerSecond: sinceStart.problems / sinceStart.seconds,
        secondsLeft: (batches - number - 1) * sinceStart.seconds / sinceStart.batches,
      };
    }
    const validation = await validate(request, trained);
    countTime();
    closeEpoch(progress, ratesAt(config, (epoch + 1) * perEpoch - 1, perEpoch).decoder, validation);
    yield { kind: "epoch", record: progress.history[epoch] };
  }
}
