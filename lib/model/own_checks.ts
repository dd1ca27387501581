/** What a user's own part looks like, and the checks around it that turn a slip into a message that names it. */
import * as tf from "@tensorflow/tfjs";
import { InputError, KitError, messageOf } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { rowCountOf } from "../tensor/spans.ts";
import type { Block } from "./blocks/block.ts";
import type { Decoder, Decoding } from "./decoders/decoder.ts";
import type { Encoding } from "./encoders/encoder.ts";
import { type Part, type Shape, TYPICAL } from "./part.ts";
import type { Pass } from "./pass.ts";
import { atEncoderRate, type Layout } from "./weights.ts";

type Own<P extends { cost: unknown }> = Omit<P, "cost" | "prefers"> & Partial<Pick<P, "cost">>;

/** The default export of a file for `--encoder`. The kit cuts the text into words, and embeds them. */
export interface OwnEncoder<Options = object, Features = unknown, Data = unknown>
  extends Omit<Own<Block<Options, Features, Data>>, "encode"> {
  /** From each token's embedding, [tokens, embeddingWidth]. */
  encode(shape: Shape<Options, Data>, pass: Pass, embedded: tf.Tensor2D): Encoding;
}

/** The default export of a file for `--decoder`. */
export type OwnDecoder<Options = object, Features = unknown, Data = unknown> = Own<
  Decoder<Options, Features, Data>
>;

/** About the tree decoder's. */
const usualCost: Part["cost"] = ({ hiddenSize }) => 4 * TYPICAL.tokens * hiddenSize ** 2;

function blamed(who: string, error: unknown): unknown {
  return error instanceof KitError
    ? error
    : new InputError(`${who} failed: ${messageOf(error)}`, { cause: error });
}

function blaming<T>(who: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw blamed(who, error);
  }
}

function checkShape(
  who: string,
  what: string,
  tensor: unknown,
  expected: readonly number[],
  meaning: string,
): void {
  if (tensor instanceof tf.Tensor && tf.util.arraysEqual(tensor.shape, [...expected])) return;
  const found = tensor instanceof tf.Tensor ? `the shape [${tensor.shape.join(", ")}]` : "no tensor";
  throw new InputError(
    `${who} gives ${found} for its ${what}, which must be [${expected.join(", ")}]: ${meaning}.`,
  );
}

/** The pass, in which reading a weight that the model lacks is an error that says so. */
function withKnownWeights(pass: Pass, layout: () => Layout): Pass {
  function read(name: string): tf.Tensor {
    const weight = pass.w(name);
    if (weight) return weight;
    throw new Error(
      `it reads the weight "${name}", which its layout lacks.${didYouMean(name, Object.keys(layout()))}`,
    );
  }
  return { ...pass, w: Object.assign(read, { frozen: pass.w.frozen }) };
}

export function asBlock(own: OwnEncoder): Block {
  const who = `The encoder "${own.name}"`;
  return {
    cost: usualCost,
    ...own,
    layout: (shape) => atEncoderRate(blaming(who, () => own.layout(shape))),
    encode(shape, pass, _, embedded) {
      const { spans } = pass.batch;
      const encoding = blaming(
        who,
        () => own.encode(shape, withKnownWeights(pass, () => own.layout(shape)), embedded),
      );
      checkShape(
        who,
        "states",
        encoding?.states,
        [rowCountOf(spans), shape.hiddenSize],
        "[tokens, hiddenSize]",
      );
      checkShape(who, "roots", encoding.roots, [spans.length, shape.hiddenSize], "[problems, hiddenSize]");
      return encoding;
    },
  };
}

export function checkedDecoder(own: OwnDecoder): Decoder {
  const who = `The decoder "${own.name}"`;
  return {
    cost: usualCost,
    ...own,
    layout: (shape) => blaming(who, () => own.layout(shape)),
    start(shape, pass, encoding): Decoding {
      const decoding = blaming(
        who,
        () => own.start(shape, withKnownWeights(pass, () => own.layout(shape)), encoding),
      );
      return {
        ...decoding,
        scores(paths) {
          const scores = blaming(who, () => decoding.scores(paths)),
            symbols = paths.flatMap((path) => path.symbols);
          const least = symbols.reduce((most, symbol) => Math.max(most, symbol + 1), scores?.shape?.[1] ?? 0);
          checkShape(who, "scores", scores, [symbols.length, least], "[decisions, symbols]");
          return scores;
        },
        search: (options) =>
          Promise.try(() => decoding.search(options)).catch((error) => Promise.reject(blamed(who, error))),
      };
    },
  };
}
