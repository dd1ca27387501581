/** DeductReasoner's decoder. Each decision is a whole step: a pair of operands, an operation, and whether to stop. */
import { collect } from "../../../tensor/ops/rows.ts";
import { TYPICAL } from "../../part.ts";
import { beamSearch } from "../beam.ts";
import type { Decoder, Decoding } from "../decoder.ts";
import { operandsOf } from "../operands.ts";
import { deductiveLayout, scoreRows } from "./equations.ts";
import { deductiveSearcher } from "./hypotheses.ts";
import { stepLabels, stepsExpression, stepsTarget } from "./steps.ts";
import { teacherForce } from "./teacher_forcing.ts";

export const DEDUCTIVE: Decoder = {
  name: "deductive",
  prefers: { beamWidth: 1 }, // The published search is greedy.
  check: ({ maxNodes }) =>
    maxNodes < 3 &&
    `maxNodes is ${maxNodes}, and one step of the deductive decoder writes 3 nodes. Allow at least 3.`,
  // Each step scores about 25 pairs of operands with eight operations.
  cost: ({ hiddenSize: d }) => TYPICAL.nodes / 2 * 25 * 8 * d ** 2,
  symbols: { target: stepsTarget, expression: stepsExpression, labels: stepLabels },
  ownConstants: [1],
  layout: deductiveLayout,
  start(shape, pass, { states }): Decoding {
    const operands = operandsOf(shape, pass, states);
    return {
      memory: [operands.vectors],
      scores: (paths) => scoreRows(teacherForce(pass, operands, paths).flat().map(({ pairs }) => pairs)),
      lastStates: (paths) =>
        collect(teacherForce(pass, operands, paths).map((steps) => steps.at(-1)!.result)),
      search: (options) => beamSearch(deductiveSearcher(pass, operands, options.maxNodes), options),
    };
  },
};
