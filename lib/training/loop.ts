/** The one training loop, for every arm. All that it does follows from the seed and from `progress`. */
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../support/random.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { evaluate } from "../solving/evaluation.ts";
import { put, tidyAsync } from "../tensor/tensors.ts";
import { batchAt } from "./batches.ts";
import { contextOf } from "./idea_context.ts";
import type { TrainEvent } from "./events.ts";
import type { Learner } from "../method/learner.ts";
import { bestEpoch, closeEpoch, closeLog, isOver } from "../store/progress.ts";
import { checkedWeights } from "../method/idea_tensors.ts";
import { Networks, type PerNetwork } from "../method/networks.ts";
import { ratesAt } from "./schedule.ts";
import type { RunRequest, TrainingState } from "./state.ts";
import { trainStep } from "../method/step.ts";

async function validate(
  { dataset: { validation }, signal }: RunRequest,
  trained: TrainedModel,
): Promise<PerNetwork<number> | null> {
  if (validation.length === 0) return null;
  const { source, subnetwork } = (await evaluate(trained, validation, signal)).scores;
  if (source.answerAccuracy === null) return null;
  return { source: source.answerAccuracy, subnetwork: subnetwork?.answerAccuracy ?? null };
}

/** A copy of the networks with the weights that the idea wants scored, if it chooses them. */
async function scoredNetworks(state: TrainingState, epoch: number): Promise<Networks | null> {
  const { networks, config, idea } = state.learner;
  if (!idea?.scoredWeights) return null;
  return await tidyAsync(async () => {
    const given = await idea.scoredWeights!(contextOf(state, epoch));
    const weights = checkedWeights(given, networks, `The scoredWeights of "${idea.name}"`);
    const scored = new Networks(networks.model, config.variant);
    scored.copyFrom(networks);
    for (const [name, weight] of weights) put(scored.weights.source, name, weight.mul(1));
    return scored;
  });
}

function halvingWarning({ microBatchSize }: Learner): TrainEvent {
  const message = `The GPU's memory ran out, so the micro-batch size is now ${microBatchSize}. ` +
    `The result is the same up to rounding.`;
  return { kind: "warning", message };
}

/**
 * Trains until the run is over, and yields after each batch and epoch, when the state is fit to save.
 * It ends early, with epochs missing from the history, if a loss is not finite.
 */
export async function* trainingLoop(request: RunRequest, state: TrainingState): AsyncGenerator<TrainEvent> {
  const { config, signal } = request;
  const { trained, learner, best, examples, progress } = state;
  const { idea } = learner;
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

  for (let epoch = progress.history.length; !isOver(config, progress.history); epoch++) {
    const order = new Random(config.seed, "order", epoch).shuffled([...examples.keys()]);
    for (let i = progress.batches.length; i < perEpoch; i++) {
      await sleep(0); // Lets a signal handler run, which setImmediate can starve for dozens of turns.
      signal?.throwIfAborted();
      if (i === 0) {
        if (idea?.beforeEpoch) await tidyAsync(() => idea.beforeEpoch!(contextOf(state, epoch)));
        await learner.beginEpoch(epoch, contextOf(state, epoch));
      }

      const number = epoch * perEpoch + i;
      const indices = order.slice(i * config.batchSize, (i + 1) * config.batchSize);
      const batch = await batchAt(state, indices, epoch, number);
      const context = {
        ...contextOf(state, epoch, number),
        step: number,
        problems: batch.map(({ problem }) => problem!),
      };
      const { microBatchSize } = learner;
      if (idea?.beforeStep) await tidyAsync(() => idea.beforeStep!(context));
      const losses = await trainStep(learner, batch, number, ratesAt(config, number, perEpoch), context);
      if (idea?.afterStep) await tidyAsync(() => idea.afterStep!({ ...context, losses }));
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
    using scored = await scoredNetworks(state, epoch);
    const networks = scored ?? trained.networks;
    const validation = await validate(request, { ...trained, networks });
    if (idea?.afterEpoch) await tidyAsync(() => idea.afterEpoch!({ ...contextOf(state, epoch), validation }));
    countTime();
    closeEpoch(progress, ratesAt(config, (epoch + 1) * perEpoch - 1, perEpoch).decoder, validation);
    closeLog(progress);
    const isKept = config.selection === "validation"
      ? bestEpoch(progress.history) === epoch + 1
      : scored !== null;
    if (isKept) best.copyFrom(networks);
    yield { kind: "epoch", record: progress.history[epoch] };
  }
}
