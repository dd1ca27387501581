/** Settings that are each valid, but make no sense together. No run may be labelled with what it did not do. */
import { spelledOut } from "../model/stack.ts";
import { InputError } from "../support/errors.ts";
import type { Config } from "./config.ts";
import { optionsOf, partsIn } from "./parts.ts";

/** Each gives the reason to refuse a config, or false. */
const RULES: readonly ((config: Config) => string | false)[] = [
  ({ variant, alpha }) =>
    variant === "single" && alpha > 0 &&
    `alpha is ${alpha}, but a single network has no peer. Use the arm "scr", or alpha 0.`,
  ({ variant, pruningRate }) =>
    (variant === "single" || variant === "separate") && pruningRate > 0 &&
    `pruningRate is ${pruningRate}, but the variant "${variant}" prunes nothing. Use the arm "scr", or pruningRate 0.`,
  (config) => {
    const twice = spelledOut(config).blocks.find((name, i, all) => all.indexOf(name) < i);
    return twice !== undefined && `The model has the block ${twice} twice. Name it once.`;
  },
  ({ answerCheck, beamWidth }) =>
    answerCheck && beamWidth === 1 &&
    "The answer check chooses among a beam's expressions, and a beam of 1 holds only one. Set beamWidth above 1.",
  ({ ranker, beamWidth }) =>
    ranker && beamWidth === 1 &&
    "The ranker chooses among a beam's expressions, and with a beam of 1 the decoder searches greedily. " +
      "Set beamWidth above 1, or ranker false.",
  ({ ranker, rankBy }) =>
    !ranker && rankBy !== "product" && `rankBy is "${rankBy}", but the model has no ranker. Set ranker true.`,
  ({ holdOutValidation, selection, patience, validation }) =>
    !holdOutValidation && (selection === "validation" || patience !== null || validation !== null) &&
    "selection, patience and validation need validation problems, and holdOutValidation is false. Set it true.",
  ({ fold, test }) =>
    fold !== null && test !== null &&
    `fold ${fold} and test "${test}" each say what to test on. Leave one of them out.`,
];

export function checkCombination(config: Config): void {
  const ofParts = partsIn(config).map((part) => part.check?.(config, optionsOf(config, part)) ?? false);
  const reasons = [...RULES.map((rule) => rule(config)), ...ofParts].filter((reason) => reason !== false);
  if (reasons.length > 0) throw new InputError(reasons.join("\n"));
}
