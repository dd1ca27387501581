/** A new run's model, grown from a stored run's. */
import type { Config } from "../config/config.ts";
import type { Callbacks, Dataset } from "../data/problem.ts";
import { chooseConstants } from "../data/target.ts";
import { type Alone, merged, unmerged } from "../method/alone.ts";
import type { NetworkName } from "../method/networks.ts";
import { baseOf } from "../model/adapters.ts";
import { isFromScratch } from "../model/stack.ts";
import { encoderOf, layoutOf, type Model } from "../model/model.ts";
import { inherited, initialValues } from "../model/weights.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { InputError } from "../support/errors.ts";
import { seedOf } from "../support/random.ts";
import type { UntrainedModel } from "./prepare.ts";

/** Fine-tuning rates are 1e-5 to 2e-4, and from scratch the presets have 1e-3 or more. */
const SCRATCH_RATE = 5e-4;

export function warnOfRate(
  { encoder, adapterRank, learningRate, encoderLearningRate }: Config,
  { onWarning }: Callbacks,
): void {
  const rate = encoderLearningRate ?? learningRate;
  if (isFromScratch(encoder) || adapterRank !== null || rate < SCRATCH_RATE) return;
  onWarning?.(
    `The pretrained encoder has the learning rate ${rate}, which is meant for training from scratch and can erase ` +
      `what it knows. Set encoderLearningRate to about 5e-5, or use the preset small-bert or paper.`,
  );
}

/** The parent's network that `owner` starts from. A run without adapters gets the parent's merged into its weights. */
function startOf({ networks }: TrainedModel, { adapterRank }: Config, owner: NetworkName): Alone {
  const network = networks.owners.includes(owner) ? owner : "source";
  if (adapterRank === null) return merged(networks, network);
  const alone = unmerged(networks, network);
  if (baseOf(alone.model)) return alone;
  throw new InputError(
    "The parent's idea has pruned its frozen weights, so its adapters must be merged. Set adapterRank null.",
  );
}

/** The parent's model with rows for the dataset's new words and constants. Its weights are read from `parent`. */
export function grownModel(
  parent: TrainedModel,
  config: Config,
  dataset: Dataset,
  ideaWeights: Model["ideaWeights"],
): UntrainedModel {
  const { model: old } = startOf(parent, config, "source");
  const { shape, tokenizer } = encoderOf(old).extend(
    { shape: old.encoder, tokenizer: parent.tokenizer },
    config,
    dataset,
  );
  const constants = [...new Set([...old.constants, ...chooseConstants(dataset.train)])];
  const model: Model = { ...old, encoder: shape, constants, ranker: config.ranker, ideaWeights };
  return {
    model,
    tokenizer,
    async *pretrained(owner): ReturnType<NonNullable<UntrainedModel["pretrained"]>> {
      const { read } = startOf(parent, config, owner);
      for (const [name, spec] of Object.entries(layoutOf(model))) {
        const before = parent.networks.layout[name];
        const isGrown = String(before?.shape) !== String(spec.shape);
        if (!before || spec.kind === "idea" && isGrown) continue;
        const values = await read(name);
        yield [
          name,
          isGrown ? inherited(initialValues(name, spec, seedOf(config.seed, owner)), values, spec) : values,
        ];
      }
    },
  };
}
