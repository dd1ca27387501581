/** Ape's encoder (Zhao et al. 2020): features of each number, a second recurrent block, and a guess at which are used. */
import * as tf from "@tensorflow/tfjs";
import { beside, gather } from "../../tensor/ops/rows.ts";
import { sitesOf } from "../batch.ts";
import { exampleOf, quantityRowCount } from "../example.ts";
import { formRows, FORMS } from "../forms.ts";
import { Attention, attentionLayout } from "../layers/attention.ts";
import { auxiliaryHead, auxiliaryLayout, type AuxiliaryTask } from "../layers/auxiliary.ts";
import { bidirectional, bidirectionalLayout, finalStates } from "../layers/bidirectional.ts";
import { byToken, quantityRowsIn, usedQuantities } from "../layers/quantities.ts";
import { featuresOf, TYPICAL } from "../part.ts";
import { dropoutOf } from "../pass.ts";
import { atEncoderRate, dense, denseLayout, normal, reluLayout } from "../weights.ts";
import type { Block } from "./block.ts";

/** How many values each feature of a number has. Its embedding has one more row, the first, for a word. */
const SIZES = { form: FORMS.length, rank: quantityRowCount("rank"), isBelowOne: 2 };
const NAMES = Object.keys(SIZES) as (keyof typeof SIZES)[];

const SECOND_BLOCK = { name: "features", layers: 2 };
const USED: AuxiliaryTask = { name: "features.used", classes: 2, weight: 0.2, labelsOf: usedQuantities };

export const FEATURES: Block<object, Record<keyof typeof SIZES, number[]>> = {
  name: "features",
  check: ({ hiddenSize }) =>
    hiddenSize % 2 !== 0 &&
    `hiddenSize is ${hiddenSize}, and the block features divides it between two directions. Choose an even number.`,
  cost: ({ hiddenSize: d }) => TYPICAL.tokens * 11 * d ** 2,
  features({ statement, tokens, tokenizer }) {
    const rows = (values: readonly number[]): number[] =>
      byToken(tokens, values.map((value) => value + 1), 0);
    return {
      form: rows(formRows(statement)),
      rank: rows(exampleOf(statement, tokenizer, "rank").quantityRows),
      isBelowOne: rows(statement.quantities.map(({ value }) => Number(value > 0 && value < 1))),
    };
  },
  layout: ({ hiddenSize: d, embeddingWidth, embeddingSpread }) => ({
    ...atEncoderRate(Object.fromEntries(
      NAMES.map((
        name,
      ) => [`features.${name}`, normal([1 + SIZES[name], embeddingWidth], embeddingSpread / 3)]),
    )),
    ...embeddingWidth !== d && denseLayout("features.resize", embeddingWidth, d),
    ...bidirectionalLayout(SECOND_BLOCK, d, d / 2),
    ...attentionLayout("features.summary", d, d),
    ...reluLayout("features.hidden", d, d),
    ...auxiliaryLayout(USED, d),
  }),
  embed: (_, { w, batch: { examples } }) =>
    tf.addN(
      NAMES.map((name) =>
        gather(w(`features.${name}`), examples.flatMap((example) => featuresOf(FEATURES, example)[name]))
      ),
    ),
  encode({ hiddenSize: d, embeddingWidth }, pass, below, embedded) {
    const { w, batch: { spans } } = pass;
    const D = dropoutOf(pass, "encoder"), tokens = sitesOf(spans);
    // The second block reads the first one's output plus half the embedding.
    const x: tf.Tensor2D = below.states.add(
      (embeddingWidth === d ? embedded : dense(w, "features.resize", embedded)).mul(0.5),
    );
    const top = bidirectional(w, SECOND_BLOCK, x, spans, (layer, x) => D(`features ${layer}`, x, tokens));
    return { states: beside(...top), roots: beside(...finalStates(top, spans)) };
  },
  outputs(_, pass, { states, roots }) {
    const { w, batch } = pass;
    const rows = quantityRowsIn(batch);
    if (rows.length === 0) return {};
    // A quantity's state times its problem's summary, through one ReLU layer.
    const problems = batch.examples.map((_, problem) => ({ problem }));
    const { c } = new Attention(w, "features.summary", states, batch.spans).attend(roots, problems);
    const owners = batch.examples.flatMap(({ quantityRows }, problem) => quantityRows.map(() => problem));
    const hidden = tf.relu(dense(w, "features.hidden", gather(states, rows).mul(gather(c, owners))));
    return { heads: [auxiliaryHead(pass, USED, hidden)] };
  },
};
