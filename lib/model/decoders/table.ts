/** Every decoder. To add one, import it here. */
import { AGGREGATING } from "./aggregating.ts";
import { COPYING } from "./copying.ts";
import type { Decoder } from "./decoder.ts";
import { DEDUCTIVE } from "./deductive/mod.ts";
import { PREFIX_DECODER } from "./prefix.ts";
import { SEQUENCE } from "./sequence/mod.ts";
import { STACK } from "./stack.ts";
import { TREE } from "./tree/mod.ts";
import { TREE_AND_SEQUENCE } from "./tree_and_sequence.ts";
import { TWIN } from "./twin.ts";

export const DECODERS: readonly Decoder[] = [
  TREE,
  DEDUCTIVE,
  SEQUENCE,
  STACK,
  PREFIX_DECODER,
  COPYING,
  AGGREGATING,
  TWIN,
  TREE_AND_SEQUENCE,
];
