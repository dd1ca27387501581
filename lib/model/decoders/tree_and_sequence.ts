/** Multi-E/D's decoders (Shen and Jin 2020): the tree decoder, and a recurrent one that writes postfix. */
import { COPYING } from "./copying.ts";
import type { Decoder } from "./decoder.ts";
import { PREFIX } from "./notations.ts";
import { pairLayout, startPair } from "./pair.ts";
import { TREE } from "./tree/mod.ts";

export const TREE_AND_SEQUENCE: Decoder = {
  name: "tree-and-sequence",
  reads: TREE.reads,
  cost: (settings) => TREE.cost(settings, {}) + COPYING.cost(settings, {}),
  symbols: PREFIX,
  layout: (shape) => pairLayout(TREE, COPYING, shape),
  start: (shape, pass, encoding) => startPair([TREE, COPYING], shape, pass, encoding),
};
