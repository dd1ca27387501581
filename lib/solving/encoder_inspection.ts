/** A pretrained encoder before any fine-tuning, taken apart. */
import * as tf from "@tensorflow/tfjs";
import type { Callbacks } from "../data/problem.ts";
import { readStatement } from "../data/statement.ts";
import { batchOf } from "../model/batch.ts";
import { exampleOf } from "../model/example.ts";
import { type Model, tokenCapacity } from "../model/model.ts";
import { NO_NOISE } from "../model/pass.ts";
import type { Architecture } from "../model/encoders/pretrained/architecture.ts";
import { loadPretrained } from "../model/encoders/pretrained/load.ts";
import { QUANTITY } from "../model/tokenizer.ts";
import { hiddenStates } from "../model/encoders/transformer.ts";
import { InputError } from "../support/errors.ts";
import { startBackend } from "../tensor/backend.ts";
import { Networks } from "../method/networks.ts";
import { CALLBACK_OPTIONS, checkOptions, wrongArgument } from "../support/arguments.ts";

export interface EncoderInspection {
  architecture: Architecture;
  /** The shape of each pretrained weight, by the kit's name for it. */
  shapes: Record<string, number[]>;
  /** `row` is in the word embedding, or for a quantity in the quantity embedding, where it is its rank. */
  tokens: { text: string; quantity: boolean; row: number }[];
  /** `states[layer][token]` is a hidden state. Layer 0 is the embedding. */
  states: number[][][];
}

/**
 * Passes `text` through a BERT, RoBERTa or XLM-R as training would find it: pretrained, but for a random
 * quantity embedding.
 *
 * ```ts ignore
 * const { tokens, states } = await inspectEncoder("FacebookAI/roberta-base", "Ada has 3 pens.");
 * ```
 */
export async function inspectEncoder(
  nameOrFolder: string,
  text: string,
  callbacks: Callbacks = {},
): Promise<EncoderInspection> {
  if (typeof nameOrFolder !== "string") {
    throw wrongArgument("inspectEncoder", "an encoder's name or folder, and then a text", nameOrFolder);
  }
  checkOptions("inspectEncoder", callbacks, CALLBACK_OPTIONS);
  const statement = readStatement(text);
  const { architecture, tokenizer, weights } = await loadPretrained(nameOrFolder, callbacks);
  const model: Model = {
    encoder: architecture,
    quantityEmbedding: "rank",
    // The decoder takes no part.
    decoder: "tree",
    ranker: false,
    hiddenSize: 1,
    operatorSize: 1,
    constants: [],
  };
  const example = exampleOf(statement, tokenizer, model.quantityEmbedding);
  if (example.tokens.length > tokenCapacity(model)) {
    throw new InputError(
      `The text has ${example.tokens.length} tokens, and ${nameOrFolder} reads ${tokenCapacity(model)}. ` +
        `Shorten it.`,
    );
  }

  await startBackend(callbacks);
  const shapes: Record<string, number[]> = {};
  using networks = new Networks(model, "single");
  await networks.initialise(1, async function* () {
    for await (const [name, tensor] of weights()) {
      shapes[name] = [...tensor.shape];
      yield [name, tensor];
    }
  });

  const pass = { w: networks.view("source"), batch: batchOf([example]), noise: NO_NOISE };
  const states: number[][][] = [];
  for (let layers = 0; layers <= architecture.layers; layers++) {
    const state = tf.tidy(() => hiddenStates({ ...architecture, layers }, pass));
    states.push(await state.array());
    state.dispose();
  }

  let seen = 0;
  const tokens = example.tokens.map((id) =>
    id === QUANTITY
      ? { text: statement.quantities[seen].text, quantity: true, row: example.quantityRows[seen++] }
      : { text: tokenizer.piece(id), quantity: false, row: id }
  );
  return { architecture, shapes, tokens, states };
}
