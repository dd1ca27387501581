/** Settings that are each valid, but make no sense together. No run may be labelled with what it did not do. */
import { isFromScratch } from "../model/kinds.ts";
import { InputError } from "../support/errors.ts";
import type { Config } from "./config.ts";

/** Each gives the reason to refuse a config, or false. */
const RULES: readonly ((config: Config) => string | false)[] = [
  ({ variant, alpha }) =>
    variant === "single" && alpha > 0 &&
    `alpha is ${alpha}, but a single network has no peer. Use the arm "scr", or alpha 0.`,
  ({ variant, pruningRate }) =>
    (variant === "single" || variant === "separate") && pruningRate > 0 &&
    `pruningRate is ${pruningRate}, but the variant "${variant}" prunes nothing. Use the arm "scr", or pruningRate 0.`,
  ({ encoder, encoderLayers }) =>
    isFromScratch(encoder) && encoderLayers !== null &&
    `encoderLayers cuts a pretrained encoder short, and "${encoder}" is trained from scratch. Set layers instead.`,
  ({ encoder, adapterRank }) =>
    isFromScratch(encoder) && adapterRank !== null &&
    `adapterRank adapts a pretrained encoder, and "${encoder}" is trained from scratch. Leave it out, or use the preset bert.`,
  ({ answerCheck, beamWidth }) =>
    answerCheck && beamWidth === 1 &&
    "The answer check chooses among a beam's expressions, and a beam of 1 holds only one. Set beamWidth above 1.",
  ({ encoder, hiddenSize }) =>
    encoder === "graph" && hiddenSize % 4 !== 0 &&
    `hiddenSize is ${hiddenSize}, and the graph encoder divides it among four heads. Choose a multiple of 4.`,
  ({ decoder, maxNodes }) =>
    decoder === "deductive" && maxNodes < 3 &&
    `maxNodes is ${maxNodes}, and one step of the deductive decoder writes 3 nodes. Allow at least 3.`,
  ({ ranker, beamWidth, decoder }) =>
    ranker && beamWidth === 1 &&
    `The ranker chooses among a beam's expressions, and ${
      decoder === "deductive" ? "the deductive decoder searches greedily" : "a beam of 1 holds only one"
    }. Set beamWidth above 1, or ranker false.`,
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
  const reasons = RULES.map((rule) => rule(config)).filter((reason) => reason !== false);
  if (reasons.length > 0) throw new InputError(reasons.join("\n"));
}
