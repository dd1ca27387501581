/** Every encoder. To add one, import it here. */
import type { Encoder } from "./encoder.ts";
import type { Architecture } from "./pretrained/architecture.ts";
import { RECURRENT } from "./recurrent.ts";
import { TRANSFORMER } from "./transformer.ts";
import { WORDS, type WordsShape } from "./words.ts";

export type EncoderShape = WordsShape | Architecture;

const NAMED: readonly Encoder<EncoderShape>[] = [RECURRENT];

/** The encoder for a config's `encoder`. Any other name is a pretrained one's. */
export function encoderNamed(name: string): Encoder<EncoderShape> {
  return NAMED.find((encoder) => encoder.name === name) ?? TRANSFORMER;
}

export function encoderOfShape({ modelType }: EncoderShape): Encoder<EncoderShape> {
  return modelType === WORDS.name ? WORDS : encoderNamed(modelType);
}
