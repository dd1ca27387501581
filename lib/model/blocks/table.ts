/** Every block. To add one, import it here. */
import type { Block } from "./block.ts";
import { DIGITS } from "./digits.ts";
import { FEATURES } from "./features.ts";
import { GRAPH } from "./graph/mod.ts";
import { KNOWLEDGE } from "./knowledge.ts";
import { SYMBOLIC } from "./symbolic/mod.ts";
import { SYNTAX } from "./syntax.ts";

export const BLOCKS: readonly Block[] = [GRAPH, KNOWLEDGE, DIGITS, SYNTAX, FEATURES, SYMBOLIC];
