/** The paper's encoder: a BERT or its like. They differ in sizes, in token types and in where positions start. */
import * as tf from "@tensorflow/tfjs";
import type { Drop } from "../../tensor/kernels.ts";
import { gelu } from "../../tensor/ops/activations.ts";
import { dropout } from "../../tensor/ops/dropout.ts";
import { addNorm, layerNorm } from "../../tensor/ops/norm.ts";
import { gather } from "../../tensor/ops/rows.ts";
import { selfAttention } from "../../tensor/ops/self_attention.ts";
import { adaptedDense, adaptedLayout } from "../adapters.ts";
import { sitesOf } from "../batch.ts";
import { embed, type Encoder, type Encoding } from "./encoder.ts";
import { TYPICAL } from "../part.ts";
import { dropAt, type Pass } from "../pass.ts";
import type { Architecture } from "./pretrained/architecture.ts";
import { checkCoverage } from "./pretrained/coverage.ts";
import type { PretrainedTokenizer } from "./pretrained/tokenizer.ts";
import {
  atEncoderRate,
  dense,
  denseLayout,
  type Layout,
  normal,
  normLayout,
  type WeightSpec,
} from "../weights.ts";

/** BERT's initial deviation. */
const SPREAD = 0.02;

export function transformerLayout(shape: Architecture, d: number, ranks: number): Layout {
  const { width, feedForward, adapterRank } = shape;
  const matrix = (name: string, inputs: number, outputs: number): Layout =>
    adapterRank ? adaptedLayout(name, inputs, outputs, adapterRank) : denseLayout(name, inputs, outputs);
  const table = (rows: number): WeightSpec => ({
    ...normal([rows, width], SPREAD),
    frozen: Boolean(adapterRank),
  });
  const layerLayout = (name: string): Layout => ({
    ...matrix(`${name}.qkv`, width, 3 * width),
    ...matrix(`${name}.out`, width, width),
    ...normLayout(`${name}.attentionNorm`, width),
    ...matrix(`${name}.up`, width, feedForward),
    ...matrix(`${name}.down`, feedForward, width),
    ...normLayout(`${name}.outputNorm`, width),
  });
  const pretrained: Layout = Object.assign(
    {
      "encoder.word": table(shape.vocabulary),
      "encoder.quantity": normal([ranks, width], SPREAD),
      "encoder.position": table(shape.positions),
      ...shape.types > 0 && { "encoder.type": table(shape.types) },
    },
    normLayout("encoder.norm", width),
    ...Array.from({ length: shape.layers }, (_, layer) => layerLayout(`encoder.layer${layer}`)),
  );
  // The projection is new, like the decoder, and learns at the decoder's rate.
  return { ...atEncoderRate(pretrained), ...denseLayout("encoder.projection", width, d) };
}

/** The last layer's hidden states: [tokens, width] */
export function hiddenStates(
  { layers, heads, positionOffset, types, epsilon, adapterRank }: Architecture,
  pass: Pass,
  words: tf.Tensor2D = embed(pass),
): tf.Tensor2D {
  const { w, batch: { spans, whole } } = pass;
  const tokens = sitesOf(spans);
  const project = adapterRank ? adaptedDense : dense;
  const drop = (place: string): Drop | null => dropAt(pass, "encoder", place, tokens);

  /** LayerNorm(x + D(W·inner + b)) */
  function residual(x: tf.Tensor2D, layer: string, inner: tf.Tensor2D, norm: string): tf.Tensor2D {
    return addNorm(x, project(w, layer, inner), drop(layer), w(`${norm}.gain`), w(`${norm}.bias`), epsilon);
  }

  function attention(name: string, x: tf.Tensor2D): tf.Tensor2D {
    const qkv = project(w, `${name}.qkv`, x); // [tokens, 3 × width]
    const mixed = selfAttention(qkv, { spans, heads, length: whole.longest, drop: drop(name) });
    return residual(x, `${name}.out`, mixed, `${name}.attentionNorm`);
  }

  function feedForward(name: string, x: tf.Tensor2D): tf.Tensor2D {
    const wide = gelu(project(w, `${name}.up`, x)); // [tokens, feedForward]
    return residual(x, `${name}.down`, wide, `${name}.outputNorm`);
  }

  let x = tf.tidy(() => {
    const positions = gather(w("encoder.position"), tokens.map(({ index }) => positionOffset + index));
    const typed = types > 0 ? words.add(gather(w("encoder.type"), tokens.map(() => 0))) : words;
    const sum: tf.Tensor2D = typed.add(positions);
    return dropout(
      layerNorm(sum, w("encoder.norm.gain"), w("encoder.norm.bias"), epsilon),
      drop("embedding"),
    );
  });
  for (let layer = 0; layer < layers; layer++) {
    const name = `encoder.layer${layer}`;
    x = tf.tidy(() => feedForward(name, attention(name, x)));
  }
  return x;
}

function encodeTransformer(shape: Architecture, pass: Pass, embedded: tf.Tensor2D): Encoding {
  // hᵢ = W·ReLU(stateᵢ) + b, and the root is h at [CLS].
  const states = dense(pass.w, "encoder.projection", tf.relu(hiddenStates(shape, pass, embedded)));
  return { states, roots: gather(states, pass.batch.spans.map(({ start }) => start)) };
}

/** The tokenizers' library is slow to load, so it is imported only when a run needs it. */
export const TRANSFORMER: Encoder<Architecture> = {
  name: "pretrained",
  isPretrained: true,
  embeddingSpread: SPREAD,
  reads: ["encoderLayers", "adapterRank"],
  prefers: { threshold: "global" },
  // That of a base-size model: the settings do not tell its width.
  cost: ({ encoderLayers }) => TYPICAL.tokens * 7.1e6 * (encoderLayers ?? 12),
  async prepare({ encoder, encoderLayers, adapterRank }, dataset, callbacks) {
    const { loadPretrained } = await import("./pretrained/load.ts");
    const { architecture, tokenizer, weights } = await loadPretrained(encoder, callbacks, encoderLayers);
    checkCoverage(encoder, tokenizer, dataset.train, dataset.languages);
    if (adapterRank === null) return { shape: architecture, tokenizer, pretrained: weights };
    const { checksumOfWeights } = await import("./pretrained/base.ts");
    const base = { checksum: await checksumOfWeights(weights()) };
    return { shape: { ...architecture, adapterRank, base }, tokenizer, pretrained: weights };
  },
  async *base(shape, name, callbacks) {
    if (shape.base) yield* (await import("./pretrained/base.ts")).readBase(shape, name, callbacks);
  },
  extend(parent, { encoder }, { train, languages }) {
    checkCoverage(encoder, parent.tokenizer, train, languages);
    return parent;
  },
  async restoreTokenizer(saved) {
    const { restorePretrainedTokenizer } = await import("./pretrained/tokenizer.ts");
    return restorePretrainedTokenizer(saved);
  },
  capacity: ({ positions, positionOffset }) => positions - positionOffset,
  layout: transformerLayout,
  encode: encodeTransformer,
  async export(folder, shape, tokenizer, weights) {
    const { writeHubFolder } = await import("./pretrained/export.ts");
    return await writeHubFolder(folder, shape, tokenizer as PretrainedTokenizer, weights);
  },
};
