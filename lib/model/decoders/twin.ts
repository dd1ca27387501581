/** TSN-MD's student (Zhang et al. 2020): two tree decoders that learn from a teacher, and are kept unlike each other. */
import * as tf from "@tensorflow/tfjs";
import { dropout } from "../../tensor/ops/dropout.ts";
import { IMPOSSIBLE } from "../../tensor/spans.ts";
import { type Batch, sitesOf } from "../batch.ts";
import type { LabelledExample } from "../example.ts";
import { type Head, type Loss, lossOf } from "../outputs.ts";
import type { Decoder } from "./decoder.ts";
import { PREFIX } from "./notations.ts";
import { pairLayout, startPair } from "./pair.ts";
import { TREE } from "./tree/mod.ts";

const WEIGHTS = { gold: 0.85, teacher: 0.15, likeness: 0.1 };
const MASKED_SHARE = 0.01;

/** The states with some entries zeroed: the same ones, for a token's position, in every batch. */
function partlyMasked(states: tf.Tensor2D, { spans }: Batch): tf.Tensor2D {
  const keys = Int32Array.from(sitesOf(spans), ({ index }) => index);
  return dropout(states, { rate: MASKED_SHARE, seed: Int32Array.of(1, 1), keys }).mul(1 - MASKED_SHARE);
}

const decisionsIn = ({ target }: LabelledExample): number => target.length;

/** CE(z, q) = −Σ q log softmax(z), for the teacher's distribution q at each decision. */
function fromTeacher(batch: Batch<LabelledExample>, heads: readonly Head[]): Loss[] {
  const [decisions, symbols] = heads[0].logP.shape;
  const values = new Float32Array(decisions * symbols);
  batch.examples.flatMap(({ taught }) => taught!).forEach((row, decision) =>
    values.set(row, decision * symbols)
  );
  const q = tf.tensor2d(values, [decisions, symbols]);
  return heads.map(({ logP }) =>
    lossOf(batch, logP.mul(q).sum(1).neg() as tf.Tensor1D, decisionsIn, WEIGHTS.teacher)
  );
}

/** 1 + cos(z₁, z₂), over the symbols that the problem has. */
function likeness(batch: Batch<LabelledExample>, heads: readonly Head[]): Loss {
  const isLegal = heads[0].scores.greater(IMPOSSIBLE / 2).toFloat();
  const [z1, z2] = heads.map(({ scores }) => scores.mul(isLegal));
  const lengths = z1.square().sum(1).mul(z2.square().sum(1)).add(1e-12).sqrt();
  return lossOf(batch, z1.mul(z2).sum(1).div(lengths).add(1), decisionsIn, WEIGHTS.likeness);
}

export const TWIN: Decoder = {
  name: "twin",
  reads: TREE.reads,
  needsTeacher: true,
  cost: (settings) => 2 * TREE.cost(settings, {}),
  symbols: PREFIX,
  layout: (shape) => pairLayout(TREE, TREE, shape),
  start(shape, pass, encoding) {
    // Only in training is there a teacher, and only then is the second decoder's view masked.
    const isTaught = pass.batch.examples.every((example) => "taught" in example);
    const seen = isTaught ? { ...encoding, states: partlyMasked(encoding.states, pass.batch) } : encoding;
    const pair = startPair([TREE, TREE], shape, pass, encoding, seen);
    return {
      ...pair,
      outputs(batch) {
        const heads = pair.outputs(batch).heads.map((head) => ({ ...head, weight: WEIGHTS.gold }));
        return { heads, losses: [...isTaught ? fromTeacher(batch, heads) : [], likeness(batch, heads)] };
      },
    };
  },
};
