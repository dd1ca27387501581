/** The paper's decoder. It writes a tree in pre-order, and its symbols are [operators; constants; quantities]. */
import { expressionOf, targetOf } from "../../../data/target.ts";
import { OPERATORS } from "../../../expression/tree.ts";
import { beamSearch } from "../beam.ts";
import type { Decoder, Decoding } from "../decoder.ts";
import { TreeEquations, treeLayout } from "./equations.ts";
import { treeSearcher } from "./hypotheses.ts";
import { forcedAttention, forcedScores, wholeSubtrees } from "./teacher_forcing.ts";

export const TREE: Decoder = {
  ownConstants: [],
  layout: treeLayout,
  target: targetOf,
  expression: expressionOf,
  labels: (symbols, operands) => symbols.map((symbol) => [...OPERATORS, ...operands][symbol]),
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
