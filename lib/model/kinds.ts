/** The names that settings choose a model's parts by. This file loads no tensors. */

/** The encoders that are trained from scratch. Any other name is that of a pretrained one. */
export const SCRATCH_ENCODERS = ["recurrent", "graph"] as const;
export type ScratchEncoderName = typeof SCRATCH_ENCODERS[number];

export function isFromScratch(encoder: string): encoder is ScratchEncoderName {
  return SCRATCH_ENCODERS.some((name) => name === encoder);
}

export const DECODER_NAMES = ["tree", "deductive", "sequence"] as const;
export type DecoderName = typeof DECODER_NAMES[number];
