/** Every encoder. To add one, see docs/architecture.md. */
import { isFromScratch, type ScratchEncoderName } from "../kinds.ts";
import type { Encoder } from "./encoder.ts";
import { GRAPH } from "./graph/mod.ts";
import type { Architecture } from "./pretrained/architecture.ts";
import { RECURRENT, type RecurrentShape } from "./recurrent.ts";
import { TRANSFORMER } from "./transformer.ts";

export type EncoderShape = RecurrentShape | Architecture;

const FROM_SCRATCH: Readonly<Record<ScratchEncoderName, Encoder<EncoderShape>>> = {
  recurrent: RECURRENT,
  graph: GRAPH,
};

/** The encoder for a config's `encoder`, or for a shape's `modelType`. */
export function encoderNamed(name: string): Encoder<EncoderShape> {
  return isFromScratch(name) ? FROM_SCRATCH[name] : TRANSFORMER;
}
