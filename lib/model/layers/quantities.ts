/** Where a batch's quantities stand among its tokens, and which of them an equation uses. */
import { leavesOf } from "../../expression/compare.ts";
import type { Batch } from "../batch.ts";
import type { LabelledExample } from "../example.ts";
import { QUANTITY } from "../tokenizer.ts";

/** The positions of the quantities' tokens. */
export function quantityPositions(tokens: readonly number[]): number[] {
  return [...tokens.keys()].filter((position) => tokens[position] === QUANTITY);
}

/** The rows of all the batch's quantities, among its tokens. */
export function quantityRowsIn({ examples, spans }: Batch): number[] {
  return examples.flatMap(({ tokens }, problem) =>
    quantityPositions(tokens).map((i) => spans[problem].start + i)
  );
}

/** For each token, its quantity's entry of `values`, or `otherwise` if it is a word. */
export function byToken<T>(tokens: readonly number[], values: readonly T[], otherwise: T): T[] {
  let seen = 0;
  return tokens.map((id) => id === QUANTITY ? values[seen++] : otherwise);
}

/** For each quantity, 1 if the gold expression has its value, and else 0. */
export function usedQuantities({ problem }: LabelledExample): number[] {
  const leaves = leavesOf(problem!.expression!);
  return problem!.quantities.map(({ value }) => Number(leaves.includes(value)));
}
