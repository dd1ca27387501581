/** From training problems to a model's description, its tokenizer and its examples. */
import { quoted } from "../data/files/columns.ts";
import type { Callbacks, Dataset } from "../data/problem.ts";
import { chooseConstants } from "../data/target.ts";
import { sizeOf } from "../expression/compare.ts";
import type { NetworkName } from "../method/networks.ts";
import type { PretrainedWeights } from "../model/encoders/encoder.ts";
import type { LabelledExample } from "../model/example.ts";
import { decoderOf, type Model, readExample, tokenCapacity } from "../model/model.ts";
import { storedName } from "../model/own.ts";
import { stackOf } from "../model/stack.ts";
import type { Tokenizer } from "../model/tokenizer.ts";
import { asTaught } from "../solving/predict.ts";
import { InputError } from "../support/errors.ts";
import { fileName } from "../support/paths.ts";
import type { Config } from "../config/config.ts";
import { optionsOf } from "../config/parts.ts";
import type { DataSummary } from "../store/record.ts";

/** A model that has no weights yet. */
export interface UntrainedModel {
  readonly model: Model;
  readonly tokenizer: Tokenizer;
  /** The weights of a network that are not to be random. */
  readonly pretrained?: (owner: NetworkName) => ReturnType<PretrainedWeights>;
}

/** The vocabulary and the constants come from the training split alone. */
export async function designModel(
  config: Config,
  dataset: Dataset,
  callbacks: Callbacks = {},
  ideaWeights?: Model["ideaWeights"],
): Promise<UntrainedModel> {
  const { ranker, hiddenSize, operatorSize, quantityEmbedding, quantityForms } = config;
  const stack = stackOf(config), { encoder, blocks } = stack, decoder = stack.decoder!;
  const { shape, tokenizer, pretrained } = await encoder.prepare(config, dataset, callbacks);
  const constants = [...new Set([...chooseConstants(dataset.train), ...decoder.ownConstants ?? []])].sort((
    a,
    b,
  ) => a - b);
  const parts: Record<string, { options: object; data: unknown }> = {};
  for (const part of [...blocks, decoder]) {
    await part.load?.();
    parts[part.name] = { options: optionsOf(config, part), data: part.prepare?.(dataset.train, tokenizer) };
  }
  const model: Model = {
    encoder: shape,
    blocks: blocks.map(storedName),
    decoder: storedName(decoder),
    parts,
    ranker,
    hiddenSize,
    operatorSize,
    quantityEmbedding,
    quantityForms,
    constants,
    ideaWeights,
  };
  return { model, tokenizer, pretrained };
}

export interface Prepared {
  readonly examples: readonly LabelledExample[];
  readonly data: DataSummary;
}

/** The training problems that the model can learn from, and a count of the others. None is cut short. */
export function prepareExamples(
  config: Config,
  { name, fingerprint, languages, reading, train }: Dataset,
  { model, tokenizer }: UntrainedModel,
): Prepared {
  const maxTokens = Math.min(config.maxTokens, tokenCapacity(model));
  const { constants } = model;
  const examples: LabelledExample[] = [];
  for (const problem of train.map((given) => asTaught(given, config))) {
    const target = decoderOf(model).symbols.target(problem, constants);
    if (target === null || sizeOf(problem.expression!) > config.maxNodes) continue;
    const example = readExample(model, tokenizer, problem);
    if (example.tokens.length > maxTokens) continue;
    examples.push({ ...example, target, problem });
  }
  const rejected = train.filter(({ rejection }) => rejection !== null).length;
  const inexpressible = train.length - rejected - examples.length;
  if (
    rejected === 0 && train.length > 0 &&
    train.every(({ expression, unsupported }) => expression === null && !unsupported)
  ) {
    const others = Object.keys(train[0].tags ?? {});
    throw new InputError(
      `${name} has no column of equations, so it has no problem to train on. Add one, or name it with --equation-column.` +
        (others.length > 0 ? ` Its unused columns are ${quoted(others)}.` : ""),
    );
  }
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
    data: {
      name: fileName(name),
      fingerprint,
      languages,
      reading,
      trained,
      rejected,
      inexpressible,
      constants,
    },
  };
}
