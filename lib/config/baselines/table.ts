/** The paper's 13 baselines: the one that only its Table 3 has, and then those of its Table 2 in their order. */
import type { Baseline } from "./baseline.ts";
import { APE } from "./ape.ts";
import { DEDUCT_REASONER } from "./deductive.ts";
import { GENERATE_RANK } from "./generate_rank.ts";
import { GRAPH2TREE } from "./graph2tree.ts";
import { GTS } from "./gts.ts";
import { KA_S2T } from "./ka_s2t.ts";
import { MATH_EN } from "./math_en.ts";
import { MULTI_ED } from "./multi_ed.ts";
import { NS_SOLVER } from "./ns_solver.ts";
import { NUMS2T } from "./nums2t.ts";
import { STACK_DECODER } from "./stack_decoder.ts";
import { TREE_DECODER } from "./tree_decoder.ts";
import { TSN_MD } from "./tsn_md.ts";

export const BASELINES: readonly Baseline[] = [
  MATH_EN,
  STACK_DECODER,
  TREE_DECODER,
  GTS,
  KA_S2T,
  TSN_MD,
  GRAPH2TREE,
  NS_SOLVER,
  APE,
  NUMS2T,
  MULTI_ED,
  GENERATE_RANK,
  DEDUCT_REASONER,
];
