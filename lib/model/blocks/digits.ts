/** What NumS2T (Wu et al. 2021) adds to KA-S2T's encoder: it reads each quantity's digits, and has three losses. */
import * as tf from "@tensorflow/tfjs";
import type { Quantity, Statement } from "../../data/problem.ts";
import { linear } from "../../tensor/ops/linear.ts";
import { beside, collect, gather, type Row } from "../../tensor/ops/rows.ts";
import { spansOf } from "../../tensor/spans.ts";
import { sitesOf } from "../batch.ts";
import type { LabelledExample } from "../example.ts";
import { formOf } from "../forms.ts";
import { Attention, attentionLayout } from "../layers/attention.ts";
import { auxiliaryHead, auxiliaryLayout, type AuxiliaryTask } from "../layers/auxiliary.ts";
import { bidirectional, bidirectionalLayout, finalStates } from "../layers/bidirectional.ts";
import { maxOver } from "../layers/pooling.ts";
import { byToken, quantityPositions, usedQuantities } from "../layers/quantities.ts";
import { type Loss, lossOf } from "../outputs.ts";
import { featuresOf, TYPICAL } from "../part.ts";
import type { Pass } from "../pass.ts";
import { QUANTITY } from "../tokenizer.ts";
import { dense, denseLayout, normal, uniform } from "../weights.ts";
import type { Block } from "./block.ts";

type Matrix = tf.Tensor2D;

const CHARACTERS = "0123456789.(/)%-";
const READER = { name: "digits", layers: 2 };

/** A quantity in words, or in a notation with other signs, is read as its value's digits. */
function charactersOf({ text, value }: Quantity): number[] {
  const rows = (written: string): number[] => [...written].map((character) => CHARACTERS.indexOf(character));
  const asWritten = rows(text.normalize("NFKC"));
  return asWritten.includes(-1)
    ? rows(value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 8 }))
    : asWritten;
}

/** 1 to 4: an integer, a decimal, a fraction or a percentage. */
function kindOf(statement: Statement, quantity: Quantity): number {
  const form = formOf(statement, quantity);
  return form.startsWith("percent")
    ? 4
    : form.startsWith("fraction")
    ? 3
    : Number.isInteger(quantity.value)
    ? 1
    : 2;
}

/** Whether a token is a quantity that the equation uses. */
const USED: AuxiliaryTask = {
  name: "digits.used",
  classes: 2,
  labelsOf: (example) => byToken(example.tokens, usedQuantities(example), 0),
};

/** What kind of number it then is, or 0. */
const KIND: AuxiliaryTask = {
  name: "digits.kind",
  classes: 5,
  labelsOf(example) {
    const { tokens, problem } = example, used = usedQuantities(example);
    return byToken(tokens, problem!.quantities.map((quantity, i) => used[i] * kindOf(problem!, quantity)), 0);
  },
};

/** The positions of each smaller quantity and each larger one. */
function orderedPairs({ tokens, problem }: LabelledExample): [number, number][] {
  const positions = quantityPositions(tokens), values = problem!.quantities.map(({ value }) => value);
  return values.flatMap((smaller, i) =>
    values.flatMap((larger, j): [number, number][] => smaller < larger ? [[positions[i], positions[j]]] : [])
  );
}

/** max(0, s(smaller) − s(larger)) for each pair, where s is linear. */
function orderLosses({ w, batch }: Pass<LabelledExample>, states: Matrix): Loss[] {
  const pairs = batch.examples.flatMap((example, problem) =>
    orderedPairs(example).map((pair) => pair.map((position) => batch.spans[problem].start + position))
  );
  if (pairs.length === 0) return [];
  const s = linear(states, w("digits.size"));
  const [smaller, larger] = [0, 1].map((side) => gather(s, pairs.map((pair) => pair[side])));
  return [lossOf(batch, tf.relu(smaller.sub(larger)).flatten(), (example) => orderedPairs(example).length)];
}

/** For each token: a quantity's digits as a recurrent encoder reads them, or a word's projected embedding. */
function numberVectors({ w, batch: { examples } }: Pass, embedded: Matrix): Matrix {
  const words = dense(w, "digits.word", embedded);
  const digits = examples.flatMap((example) => featuresOf(DIGITS, example));
  if (digits.length === 0) return words;
  const spans = spansOf(digits.map(({ length }) => length));
  const [last, first] = finalStates(
    bidirectional(w, READER, gather(w("digits.character"), digits.flat()), spans),
    spans,
  );
  const numbers: Matrix = last.add(first);
  let seen = 0;
  return collect(
    examples.flatMap(({ tokens }) => tokens).map((id, index): Row =>
      id === QUANTITY ? { table: numbers, index: seen++ } : { table: words, index }
    ),
  );
}

export const DIGITS: Block<object, number[][]> = {
  name: "digits",
  cost: ({ hiddenSize: d }) => TYPICAL.tokens * (2 * d + TYPICAL.tokens) * d,
  features: ({ statement }) => statement.quantities.map(charactersOf),
  layout({ hiddenSize: d, embeddingWidth }) {
    const width = Math.ceil(d / 4); // 128 beside 512, as published
    return {
      "digits.character": normal([CHARACTERS.length, width]),
      ...bidirectionalLayout(READER, width, width),
      ...denseLayout("digits.word", embeddingWidth, width),
      ...attentionLayout("digits.attention", width, width),
      ...denseLayout("digits.join", d + 2 * width, d, d / 3),
      ...auxiliaryLayout(USED, d),
      ...auxiliaryLayout(KIND, d),
      "digits.size": uniform([d, 1]),
    };
  },
  encode(_, pass, below, embedded) {
    const { w, batch: { spans } } = pass;
    const numbers = numberVectors(pass, embedded); // [tokens, d/4]
    const { c } = new Attention(w, "digits.attention", numbers, spans).attend(numbers, sitesOf(spans));
    const states = dense(w, "digits.join", beside(below.states, numbers, c));
    return { states, roots: maxOver(states, spans) };
  },
  outputs: (_, pass, { states }) => ({
    heads: [USED, KIND].map((task) => auxiliaryHead(pass, task, states)),
    losses: orderLosses(pass, states),
  }),
};
