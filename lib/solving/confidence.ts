/** How far an answer can be trusted, in three steps. docs/models.md has the validation data that they were set on. */

export type Confidence = "low" | "medium" | "high";

/** Below this probability, the shipped models are wrong more often than right. */
const MEDIUM_FROM = 0.5;
/** From this probability, they are right over nine times in ten. */
const HIGH_FROM = 0.9;

/** What each step means to a reader. */
export const CONFIDENCE_WORDS: Readonly<Record<Confidence, string>> = {
  low: "low: the model is unsure, and this may well be wrong",
  medium: "medium: the model has some doubt, so check the expression",
  high: "high, though a problem unlike its training data can still fool it",
};

const LEVELS: readonly Confidence[] = ["low", "medium", "high"];

export function confidenceOf(
  { answer, probability }: { answer: number | null; probability: number },
): Confidence {
  return answer === null || probability < MEDIUM_FROM ? "low" : probability < HIGH_FROM ? "medium" : "high";
}

/** A vote is sure if it is unanimous and unsure without a majority, but never surer than its surest supporter. */
export function confidenceOfVote(supporters: readonly Confidence[], members: number): Confidence {
  const byVotes = supporters.length === members ? 2 : supporters.length > members / 2 ? 1 : 0;
  return LEVELS[Math.min(byVotes, Math.max(0, ...supporters.map((level) => LEVELS.indexOf(level))))];
}
