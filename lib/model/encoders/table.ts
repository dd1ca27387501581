/** Every encoder. To add one, import it here. */
import type { Encoder } from "./encoder.ts";
import type { Architecture } from "./pretrained/architecture.ts";
import { RECURRENT, type RecurrentShape } from "./recurrent.ts";
import { TRANSFORMER } from "./transformer.ts";

export type EncoderShape = RecurrentShape | Architecture;

const NAMED: readonly Encoder<EncoderShape>[] = [RECURRENT];

/** The encoder for a shape's `modelType`, or for a config's `encoder`. Any other name is a pretrained one's. */
export function encoderNamed(name: string): Encoder<EncoderShape> {
  return NAMED.find((encoder) => encoder.name === name) ?? TRANSFORMER;
}
