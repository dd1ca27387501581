import type { Problem } from "../problem.ts";
import { FOLDS, type Origin, type Parts, shuffledFoldOf } from "../splits.ts";
import { FIRST_TYPED_READING } from "../statement.ts";

/** The templates load only when they are asked for. */
async function usualParts(): Promise<Parts & { validation: Problem[]; extraTests: { balanced: Problem[] } }> {
  const { generateBundled } = await import("./generate.ts");
  const { train, validation, test, balanced } = generateBundled();
  return { train, validation, test, extraTests: { balanced } };
}

/** The dataset `bundled`. Its folds divide the problems that keep the training mix, whatever their phrasing. */
export const bundled: Origin = {
  reading: FIRST_TYPED_READING,
  folds: FOLDS,
  async all() {
    const { train, validation, test, extraTests } = await usualParts();
    return [...train, ...validation, ...test, ...extraTests.balanced];
  },
  async parts(fold) {
    const parts = await usualParts();
    return fold === null ? parts : shuffledFoldOf([...parts.train, ...parts.validation, ...parts.test], fold);
  },
};
