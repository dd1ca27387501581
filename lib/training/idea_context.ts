/** What the loop shows to an idea's hooks. */
import * as tf from "@tensorflow/tfjs";
import type { EpochContext } from "../method/idea.ts";
import { decoderOf } from "../model/model.ts";
import { search } from "../solving/predict.ts";
import { InputError } from "../support/errors.ts";
import { Random } from "../support/random.ts";
import { optionsFor } from "./idea_options.ts";
import type { TrainingState } from "./state.ts";

/** `epoch` counts from 0. `step` is the batch's number, within a step. */
export function contextOf(
  { trained, learner, progress }: TrainingState,
  epoch: number,
  step?: number,
): EpochContext<object> {
  const { config, networks } = trained, { model, weights } = networks;
  return {
    config,
    options: learner.idea ? optionsFor(learner.idea, config) : {},
    epoch: epoch + 1,
    state: progress.ideaState ?? {},
    tensors: learner.ideaTensors,
    weights: weights.source,
    trainable: () => networks.learning("source"),
    constants: model.constants,
    log(name, value): void {
      const figure = value instanceof tf.Tensor && value.size === 1 ? value.dataSync()[0] : value;
      if (typeof figure !== "number") {
        throw new InputError(`The idea "${config.idea}" logs ${name}, which must be one number.`);
      }
      if (!Number.isFinite(figure)) return; // JSON could not hold it.
      const [sum, count] = progress.logged?.[name] ?? [0, 0];
      (progress.logged ??= {})[name] = [sum + figure, count + 1];
    },
    random: (...parts) => new Random(config.seed, "idea", epoch, step ?? "", ...parts),
    canWrite: (problem, expression) =>
      decoderOf(model).symbols.target({ ...problem, expression }, model.constants) !== null,
    async search(problems, top = 1): ReturnType<EpochContext<object>["search"]> {
      const { source } = await search(trained, problems, { top, sourceOnly: true });
      return source.map((candidates) => candidates.map(({ expression }) => expression));
    },
  };
}
