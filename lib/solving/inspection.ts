/** Looks inside trained networks, along a known tree. */
import * as tf from "@tensorflow/tfjs";
import type { Problem, Statement } from "../data/problem.ts";
import { targetOf } from "../data/target.ts";
import { OPERATORS } from "../expression/tree.ts";
import { batchOf } from "../model/batch.ts";
import { decoderFor, logProbabilities } from "../model/model.ts";
import { NO_NOISE } from "../model/pass.ts";
import { teacherForce } from "../model/decoders/tree/teacher_forcing.ts";
import { QUANTITY } from "../model/tokenizer.ts";
import { collect } from "../tensor/ops/rows.ts";
import type { Trained } from "../store/checkpoint.ts";
import { symmetricKl } from "../method/losses.ts";
import { batchesOf, exampleFor } from "./predict.ts";

/** Where the decoder looks as it writes each node. */
export interface Attention {
  tokens: string[];
  /** In pre-order, each with one weight for each token. */
  nodes: { symbol: string; weights: number[] }[];
}

async function readOnce<T extends tf.Tensor>(compute: () => T): Promise<Awaited<ReturnType<T["array"]>>> {
  const tensor = tf.tidy(compute);
  try {
    return await tensor.array() as Awaited<ReturnType<T["array"]>>;
  } finally {
    tensor.dispose();
  }
}

/** The networks' mean symmetric KL per node of each gold tree. Null without a tree, or with one network. */
export async function divergenceOf(
  trained: Trained,
  problems: readonly Problem[],
): Promise<(number | null)[]> {
  const { networks } = trained, { model } = networks;
  const divergences = problems.map((): number | null => null);
  if (networks.variant === "single") return divergences;
  const examples = problems.map((problem) => {
    const example = exampleFor(trained, problem), target = targetOf(problem, model.constants);
    return example && target && { ...example, target };
  });
  using source = networks.frozen("source"), subnetwork = networks.frozen("subnetwork");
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

/** The source network's attention along the tree that `symbols` spell. */
export async function attentionOf(
  trained: Trained,
  statement: Statement,
  symbols: readonly number[],
): Promise<Attention> {
  const { networks, tokenizer } = trained, { model } = networks, example = exampleFor(trained, statement)!;
  const weights = await readOnce(() => {
    const decoder = decoderFor(model, {
      w: networks.view("source"),
      batch: batchOf([example]),
      noise: NO_NOISE,
    });
    return tf.softmax(collect(teacherForce(decoder, [symbols.map((symbol) => [symbol])]).focus));
  });
  const quantities = statement.quantities.map(({ text }) => text);
  const names = [...OPERATORS, ...model.constants.map(String), ...quantities];
  return {
    tokens: example.tokens.map((id) => id === QUANTITY ? quantities.shift()! : tokenizer.piece(id)),
    nodes: symbols.map((symbol, i) => ({ symbol: names[symbol], weights: weights[i] })),
  };
}
