/** DeductReasoner's decoder. Each decision is a whole step: a pair of operands, an operation, and whether to stop. */
import { collect } from "../../../tensor/ops/rows.ts";
import { beamSearch } from "../beam.ts";
import type { Decoder, Decoding } from "../decoder.ts";
import { operandsOf } from "../operands.ts";
import { deductiveLayout, scoreRows } from "./equations.ts";
import { deductiveSearcher } from "./hypotheses.ts";
import { stepLabels, stepsExpression, stepsTarget } from "./steps.ts";
import { teacherForce } from "./teacher_forcing.ts";

export const DEDUCTIVE: Decoder = {
  ownConstants: [1],
  layout: deductiveLayout,
  target: stepsTarget,
  expression: stepsExpression,
  labels: stepLabels,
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
