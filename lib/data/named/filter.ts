import { sizeOf } from "../../expression/compare.ts";
import type { Problem } from "../problem.ts";
import { constantsIn, countConstants, usesRepeatedNumber } from "../target.ts";

/** The length of a Chinese text in BERT's tokens, near enough: one for each quantity, Latin word and other character. */
function tokenCount({ text, quantities }: Problem): number {
  const masked = quantities.reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}#${rest.slice(end)}`,
    text,
  );
  return masked.match(/[a-z]+|\S/giu)?.length ?? 0;
}

/**
 * The problems of the kind that the paper scores on Ape210k: sound, with only the ten constants commonest in
 * `train`, no use of a number that the text repeats, and at most 150 tokens and 50 nodes.
 */
export function paperFilter(problems: readonly Problem[], train: readonly Problem[]): Problem[] {
  const constants = new Set(countConstants(train).slice(0, 10).map(([value]) => value));
  return problems.filter((problem) =>
    problem.expression !== null &&
    constantsIn(problem).every((value) => constants.has(value)) &&
    !usesRepeatedNumber(problem) &&
    tokenCount(problem) <= 150 &&
    sizeOf(problem.expression) <= 50
  );
}
