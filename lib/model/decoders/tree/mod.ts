/** The paper's decoder. It writes a tree in pre-order, and its symbols are [operators; constants; quantities]. */
import { TYPICAL } from "../../part.ts";
import { beamSearch } from "../beam.ts";
import type { Decoder, Decoding } from "../decoder.ts";
import { PREFIX } from "../notations.ts";
import { TreeEquations, treeLayout } from "./equations.ts";
import { treeSearcher } from "./hypotheses.ts";
import { forcedAttention, forcedScores, wholeSubtrees } from "./teacher_forcing.ts";

export const TREE: Decoder = {
  name: "tree",
  reads: ["operatorSize"],
  cost: ({ hiddenSize: d }) => (TYPICAL.tokens + 22 * TYPICAL.nodes) * d ** 2,
  symbols: PREFIX,
  layout: treeLayout,
  start(shape, pass, encoding): Decoding {
    const tree = new TreeEquations(shape, pass, encoding);
    return {
      memory: tree.memory,
      scores: (paths) => forcedScores(tree, paths),
      lastStates: (paths) => wholeSubtrees(tree, paths),
      attention: (path) => forcedAttention(tree, path),
      search: (options) => beamSearch(treeSearcher(tree, options.maxNodes), options),
    };
  },
};
