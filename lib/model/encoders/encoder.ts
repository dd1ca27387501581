/** What an encoder must give, and the embedding that they all start from. */
import type * as tf from "@tensorflow/tfjs";
import type { Callbacks, Dataset } from "../../data/problem.ts";
import type { HostTensor } from "../../tensor/files/safetensors.ts";
import { collect, gather, type Row } from "../../tensor/ops/rows.ts";
import type { ModelSettings, Part } from "../part.ts";
import type { Pass } from "../pass.ts";
import { QUANTITY, type Tokenizer } from "../tokenizer.ts";
import type { Layout } from "../weights.ts";

/** Yields pretrained weights, to take the place of random ones. */
export type PretrainedWeights = () => AsyncIterable<[name: string, tensor: HostTensor]>;

export interface PreparedEncoder<Shape> {
  readonly shape: Shape;
  readonly tokenizer: Tokenizer;
  readonly pretrained?: PretrainedWeights;
}

/** A `Shape` is the encoder's sizes, as the JSON that a checkpoint stores. */
export interface Encoder<Shape> extends Part {
  /** Whether it starts from weights that were trained elsewhere. */
  readonly isPretrained: boolean;
  /** The deviation of its embeddings' first values. */
  readonly embeddingSpread: number;
  /** Its shape and tokenizer for a new run. Of the dataset it may read only the training split. */
  prepare(settings: ModelSettings, dataset: Dataset, callbacks: Callbacks): Promise<PreparedEncoder<Shape>>;
  /** A parent's shape and tokenizer, with whatever the dataset's new words need. Known tokens keep their ids. */
  extend(parent: PreparedEncoder<Shape>, settings: ModelSettings, dataset: Dataset): PreparedEncoder<Shape>;
  /** The tokenizer whose `save()` gave `saved`. */
  restoreTokenizer(saved: string): Promise<Tokenizer>;
  /** The most tokens that it can read. */
  capacity(shape: Shape): number;
  /** Its weights, for an output of width d and a quantity embedding of `ranks` rows. */
  layout(shape: Shape, d: number, ranks: number): Layout;
  /** From each token's embedding, [tokens, e]. */
  encode(shape: Shape, pass: Pass, embedded: tf.Tensor2D): Encoding;
  /** The pretrained weights that a stored run lacks because they were frozen. `name` is the run's `encoder`. */
  base?(shape: Shape, name: string, callbacks: Callbacks): ReturnType<PretrainedWeights>;
  /** Writes it in a form that other programs load, if it has one, and gives the files' paths. */
  export?(folder: string, shape: Shape, tokenizer: Tokenizer, weights: WeightsToExport): Promise<string[]>;
}

export interface WeightsToExport {
  readonly hasForms: boolean;
  readonly dtype: "F32" | "F16";
  read(name: string): Promise<HostTensor>;
}

export type Encoding = {
  /** h: [tokens, d] */
  readonly states: tf.Tensor2D;
  /** The vector that decoding starts from: [problems, d] */
  readonly roots: tf.Tensor2D;
};

/** Each of the batch's quantities' embeddings: T_E's row, plus its form's if the model has forms. */
function quantityVectors({ w, batch: { examples } }: Pass): Row[] {
  const table = w("encoder.quantity") as tf.Tensor2D;
  const rows = examples.flatMap(({ quantityRows }) => quantityRows);
  const forms = examples.flatMap(({ quantityForms = [] }) => quantityForms);
  if (forms.length === 0) return rows.map((index) => ({ table, index }));
  const sums: tf.Tensor2D = gather(table, rows).add(gather(w("encoder.form"), forms));
  return rows.map((_, index) => ({ table: sums, index }));
}

/** Each word's embedding, with the learnable quantity embedding T_E in each quantity's place: [tokens, e] */
export function embed(pass: Pass): tf.Tensor2D {
  const words = pass.w("encoder.word") as tf.Tensor2D;
  const quantities = quantityVectors(pass);
  const rows: Row[] = [];
  let seen = 0;
  for (const { tokens } of pass.batch.examples) {
    for (const id of tokens) rows.push(id === QUANTITY ? quantities[seen++] : { table: words, index: id });
  }
  return collect(rows);
}
