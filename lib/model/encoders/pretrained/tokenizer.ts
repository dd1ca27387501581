/** A pretrained encoder's own tokenizer, with one token for each quantity. */
import type { Statement } from "../../../data/problem.ts";
import { FormatError, InputError, messageOf } from "../../../support/errors.ts";
import { QUANTITY, type Tokenizer } from "../../tokenizer.ts";
import { type Pipeline, pipelineOf } from "./pipeline.ts";
import type { Recipe } from "./recipe.ts";

const VERSION = 1;

export class PretrainedTokenizer implements Tokenizer {
  readonly unknown: number;
  /** One more than the largest id. */
  readonly size: number;
  /** `[CLS]` and `[SEP]`, or `<s>` and `</s>`. */
  readonly #frame: readonly number[];

  constructor(readonly recipe: Recipe, private readonly pipeline: Pipeline) {
    const { model } = pipeline;
    this.unknown = model.unk_token_id ?? model.tokens_to_ids.get("<unk>") ?? NaN;
    this.size = model.vocab.length;
    this.#frame = pipeline.encode("", null, { add_special_tokens: true });
    if (this.#frame.length !== 2 || ![this.unknown, ...this.#frame].every(Number.isInteger)) {
      throw new Error("it should have an unknown token, and put one token before a text and one after");
    }
  }

  /** As Python does for `AddedToken(…, lstrip=True)`: a quantity takes the space before it, like a word. */
  encode({ text, quantities }: Statement): number[] {
    const idsOf = (words: string): number[] =>
      this.pipeline.encode(words.toWellFormed(), null, { add_special_tokens: false });
    const ids = quantities.flatMap(({ start }, i) => [
      ...idsOf(trimEnd(text.slice(quantities[i - 1]?.end ?? 0, start))),
      QUANTITY,
    ]);
    return [this.#frame[0], ...ids, ...idsOf(text.slice(quantities.at(-1)?.end ?? 0)), this.#frame[1]];
  }

  /** Without the mark that starts a word. A byte that is only part of a character reads as U+FFFD. */
  piece(id: number): string {
    const { model, decoder } = this.pipeline;
    const token = model.vocab[id] ?? model.vocab[this.unknown]!;
    const read = this.recipe.decoder?.type === "ByteLevel"
      ? decoder!.decode([token])
      : token.replace(/^▁/, " ");
    return read.trim() || read;
  }

  save(): string {
    return JSON.stringify({ kind: "pretrained", version: VERSION, recipe: this.recipe });
  }
}

/** Unlike `String.trimEnd`, by Unicode's definition of a space. */
function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && /\p{White_Space}/u.test(text[end - 1])) end--;
  return text.slice(0, end);
}

/** The tokenizer that `recipe` describes, for the encoder called `name`. */
export async function tokenizerOf(recipe: Recipe, name: string): Promise<PretrainedTokenizer> {
  try {
    return new PretrainedTokenizer(recipe, await pipelineOf(recipe));
  } catch (error) {
    throw new InputError(
      `The tokenizer of ${name} cannot be used: ${
        messageOf(error)
      }. Choose a BERT, RoBERTa or XLM-R with its own files.`,
      { cause: error },
    );
  }
}

/** The tokenizer whose `save()` gave `saved`. It needs no other file and no network. */
export async function restorePretrainedTokenizer(saved: string): Promise<Tokenizer> {
  try {
    const { version, recipe } = JSON.parse(saved);
    if (version !== VERSION) throw new Error(`expected version ${VERSION} but found ${version}`);
    return new PretrainedTokenizer(recipe, await pipelineOf(recipe));
  } catch (error) {
    throw new FormatError(
      `The checkpoint's tokenizer cannot be read: ${
        messageOf(error)
      }. It is damaged, or needs a newer SCR Kit.`,
      { cause: error },
    );
  }
}
