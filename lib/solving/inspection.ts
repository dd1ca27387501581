/** Looks inside trained networks, along a known expression. */
import * as tf from "@tensorflow/tfjs";
import type { Problem, Statement } from "../data/problem.ts";
import { batchOf } from "../model/batch.ts";
import type { Example } from "../model/example.ts";
import { decoderOf, encode, logProbabilities, type Model, startDecoding } from "../model/model.ts";
import { NO_NOISE } from "../model/pass.ts";
import { QUANTITY } from "../model/tokenizer.ts";
import { InputError } from "../support/errors.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import type { NetworkName, PerNetwork } from "../method/networks.ts";
import { symmetricKl } from "../method/losses.ts";
import { batchesOf, exampleFor, labelledExampleFor } from "./predict.ts";

/** Where the decoder looks as it writes each node. */
export interface Attention {
  tokens: string[];
  /** In the order in which they are written, each with one weight for each token. */
  nodes: { symbol: string; weights: number[] }[];
}

/** The encoder's output for one problem, from each network. */
export interface EncoderStates extends PerNetwork<{ states: number[][]; root: number[] }> {
  /** The token of each row of `states`. */
  tokens: string[];
  /** The row of each quantity. */
  quantities: number[];
}

async function readOnce<T extends tf.Tensor>(compute: () => T): Promise<Awaited<ReturnType<T["array"]>>> {
  const tensor = tf.tidy(compute);
  try {
    return await tensor.array() as Awaited<ReturnType<T["array"]>>;
  } finally {
    tensor.dispose();
  }
}

/** The networks' mean symmetric KL per decision of each gold tree. Null without a tree, or with one network. */
export async function divergenceOf(
  trained: TrainedModel,
  problems: readonly Problem[],
): Promise<(number | null)[]> {
  const { networks } = trained;
  const { model } = networks;
  const divergences = problems.map((): number | null => null);
  if (networks.names.length === 1) return divergences;
  const examples = problems.map((problem) => labelledExampleFor(trained, problem));
  using source = networks.held("source"), subnetwork = networks.held("subnetwork");
  for (const indices of batchesOf(trained, examples)) {
    const batch = batchOf(indices.map((i) => examples[i]!));
    const perNode = await readOnce(() => {
      const [p, q] = [source, subnetwork].map((w) => logProbabilities(model, { w, batch, noise: NO_NOISE }));
      return symmetricKl(p, q);
    });
    for (const i of indices) {
      const own = perNode.splice(0, examples[i]!.target.length);
      divergences[i] = own.reduce((a, b) => a + b) / own.length;
    }
  }
  return divergences;
}

/** How each of these symbols reads, for this statement. */
export function labelsOf(model: Model, statement: Statement, symbols: readonly number[]): string[] {
  const operands = [...model.constants.map(String), ...statement.quantities.map(({ text }) => text)];
  return decoderOf(model).symbols.labels(symbols, operands);
}

function piecesOf({ tokenizer }: TrainedModel, { tokens }: Example, statement: Statement): string[] {
  const quantities = statement.quantities.map(({ text }) => text);
  return tokens.map((id) => id === QUANTITY ? quantities.shift()! : tokenizer.piece(id));
}

export async function statesOf(trained: TrainedModel, statement: Statement): Promise<EncoderStates> {
  const { networks } = trained, example = exampleFor(trained, statement)!;
  async function read(network: NetworkName): Promise<EncoderStates["source"]> {
    const [root, ...states] = await readOnce(() => {
      const pass = { w: networks.view(network), batch: batchOf([example]), noise: NO_NOISE };
      const { states, roots } = encode(networks.model, pass);
      return tf.concat([roots, states]);
    });
    return { states, root };
  }
  return {
    tokens: piecesOf(trained, example, statement),
    quantities: example.tokens.flatMap((id, row) => id === QUANTITY ? [row] : []),
    source: await read("source"),
    subnetwork: networks.names.includes("subnetwork") ? await read("subnetwork") : null,
  };
}

/** The source network's attention along the expression that `symbols` spell. */
export async function attentionOf(
  trained: TrainedModel,
  statement: Statement,
  symbols: readonly number[],
): Promise<Attention> {
  const { networks } = trained;
  const { model } = networks;
  const example = exampleFor(trained, statement)!;
  const weights = await readOnce(() => {
    const { decoding } = startDecoding(model, {
      w: networks.view("source"),
      batch: batchOf([example]),
      noise: NO_NOISE,
    });
    const focus = decoding.attention?.({ problem: 0, symbols });
    if (focus) return tf.softmax(focus);
    throw new InputError(`The ${model.decoder} decoder has no attention to show.`);
  });
  return {
    tokens: piecesOf(trained, example, statement),
    nodes: labelsOf(model, statement, symbols).map((symbol, i) => ({ symbol, weights: weights[i] })),
  };
}
