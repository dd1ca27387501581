/** Scores known derivations a step at a time, across the batch. A derivation that has stopped takes no part. */
import type { Row } from "../../../tensor/ops/rows.ts";
import type { Pass } from "../../pass.ts";
import type { Path } from "../decoder.ts";
import { type Operands, rowsOf } from "../operands.ts";
import { candidatesOf, operandsAfter, resultOf } from "./equations.ts";

export interface ForcedStep {
  /** The scores of each pair. */
  readonly pairs: readonly Row[];
  readonly result: Row;
}

/** Each path's steps. */
export function teacherForce(
  pass: Pass,
  { vectors, spans }: Operands,
  paths: readonly Path[],
): ForcedStep[][] {
  const all = paths.map(({ problem, symbols }) => {
    return {
      problem,
      symbols,
      index: 0,
      operands: rowsOf(vectors, spans[problem]),
      steps: [] as ForcedStep[],
    };
  });
  let going = all;
  while (true) {
    const candidates = candidatesOf(pass, going);
    going.forEach(({ symbols, index, steps }, n) => {
      const pairs = rowsOf(candidates.scores, candidates.spans[n]);
      steps.push({ pairs, result: resultOf(candidates, n, symbols[index]) });
    });
    going = going.filter(({ symbols, index }) => index + 1 < symbols.length);
    if (going.length === 0) return all.map(({ steps }) => steps);
    const after = operandsAfter(pass.w, going, going.map(({ steps }) => steps.at(-1)!.result));
    going = going.map((derivation, n) => ({
      ...derivation,
      index: derivation.index + 1,
      operands: after[n],
    }));
  }
}
