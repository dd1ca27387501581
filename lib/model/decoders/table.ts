/** Every decoder. To add one, see docs/architecture.md. */
import type { DecoderName } from "../kinds.ts";
import type { Decoder } from "./decoder.ts";
import { DEDUCTIVE } from "./deductive/mod.ts";
import { SEQUENCE } from "./sequence/mod.ts";
import { TREE } from "./tree/mod.ts";

export const DECODERS: Readonly<Record<DecoderName, Decoder>> = {
  tree: TREE,
  deductive: DEDUCTIVE,
  sequence: SEQUENCE,
};
