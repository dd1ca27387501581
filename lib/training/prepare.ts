/** From training problems to a model's description, its tokenizer and its examples. */
import type { Callbacks, Dataset } from "../data/problem.ts";
import { chooseConstants, targetOf } from "../data/target.ts";
import { exampleOf, type LabelledExample } from "../model/example.ts";
import { type Model, tokenCapacity } from "../model/model.ts";
import { checkCoverage } from "../model/encoders/pretrained/coverage.ts";
import { loadPretrained } from "../model/encoders/pretrained/load.ts";
import type { Tokenizer } from "../model/tokenizer.ts";
import { buildVocabulary } from "../model/vocabulary.ts";
import { InputError } from "../support/errors.ts";
import type { Config } from "../config/config.ts";
import type { PretrainedWeights } from "../method/networks.ts";
import type { DataSummary } from "../store/record.ts";

/** A model that has no weights yet. */
export interface Design {
  readonly model: Model;
  readonly tokenizer: Tokenizer;
  readonly pretrained?: PretrainedWeights;
}

/** The vocabulary and the constants come from the training split alone. */
export async function designModel(
  config: Config,
  dataset: Dataset,
  callbacks: Callbacks = {},
): Promise<Design> {
  const { hiddenSize, operatorSize, quantityEmbedding, embeddingSize: width, layers } = config;
  const decoder = { hiddenSize, operatorSize, quantityEmbedding, constants: chooseConstants(dataset.train) };
  if (config.encoder === "recurrent") {
    const tokenizer = buildVocabulary(dataset.train, config), vocabulary = tokenizer.words.length;
    return {
      model: { encoder: { modelType: "recurrent", vocabulary, width, layers }, ...decoder },
      tokenizer,
    };
  }
  const encoder = await loadPretrained(config.encoder, callbacks, config.encoderLayers);
  checkCoverage(config.encoder, encoder.tokenizer, dataset.train, dataset.languages);
  const model = { encoder: encoder.architecture, ...decoder };
  return { model, tokenizer: encoder.tokenizer, pretrained: () => encoder.weights() };
}

/** The training problems that the model can learn from, and a count of the others. None is cut short. */
export function prepareExamples(
  config: Config,
  { name, fingerprint, languages, reading, train }: Dataset,
  { model, tokenizer }: Design,
): { examples: LabelledExample[]; data: DataSummary } {
  const maxTokens = Math.min(config.maxTokens, tokenCapacity(model)), { constants } = model;
  const examples: LabelledExample[] = [];
  for (const problem of train) {
    const target = targetOf(problem, constants);
    if (target === null || target.length > config.maxNodes) continue;
    const example = exampleOf(problem, tokenizer, model.quantityEmbedding);
    if (example.tokens.length <= maxTokens) examples.push({ ...example, target });
  }
  const rejected = train.filter(({ rejection }) => rejection !== null).length;
  const inexpressible = train.length - rejected - examples.length;
  if (examples.length === 0) {
    throw new InputError(
      `${name} has no problem to train on. Of its ${train.length} training problems, ${rejected} are rejected, ` +
        `and ${inexpressible} have no equation, need a number that their text lacks, or exceed ${maxTokens} ` +
        `tokens or ${config.maxNodes} nodes. The data command lists what is wrong with each.`,
    );
  }
  const trained = examples.length;
  return {
    examples,
    data: { name, fingerprint, languages, reading, trained, rejected, inexpressible, constants },
  };
}
