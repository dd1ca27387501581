/** A block stands between the encoder and the decoder. It may take part at any of three places. */
import type * as tf from "@tensorflow/tfjs";
import type { Encoding } from "../encoders/encoder.ts";
import type { LabelledExample } from "../example.ts";
import type { Head, Outputs } from "../outputs.ts";
import type { Shape, UpperPart } from "../part.ts";
import type { Pass } from "../pass.ts";
import type { Layout } from "../weights.ts";

export interface Block<Options = object, Features = unknown, Data = unknown>
  extends UpperPart<Options, Features, Data> {
  layout(shape: Shape<Options, Data>): Layout;
  /** What it adds to each token's embedding, before the encoder reads it: [tokens, e] */
  embed?(shape: Shape<Options, Data>, pass: Pass): tf.Tensor2D;
  /** A new encoding of the same shapes, from the one below it and the tokens' embeddings. */
  encode?(shape: Shape<Options, Data>, pass: Pass, below: Encoding, embedded: tf.Tensor2D): Encoding;
  /** Its own heads and losses in training, given what the decoder read and the decoder's head. */
  outputs?(
    shape: Shape<Options, Data>,
    pass: Pass<LabelledExample>,
    encoding: Encoding,
    decisions: Head,
  ): Partial<Outputs>;
}
