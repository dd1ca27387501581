/** Whether a model can be asked a question at all. A refusal is better than a confident guess. */
import type { Language, Statement } from "../data/problem.ts";
import { withMarksJoined } from "../data/retyped.ts";
import { checkOffsets, languageOf, readStatement } from "../data/statement.ts";
import { tokenCapacity } from "../model/model.ts";
import { QUANTITY } from "../model/tokenizer.ts";
import { checkObject } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import type { TrainedModel } from "../store/checkpoint.ts";

const LANGUAGE_NAMES: Record<Language, string> = { zh: "Chinese", en: "English" };

/** The share of unknown tokens from which the answer comes with a warning. */
const MANY_UNKNOWN = 0.15;

/** A model with `typedText` finds the quantities in the text itself, even where they are given. */
function statementOf(
  { config, reading }: TrainedModel,
  problem: string | Statement,
): Statement & { warnings: string[] } {
  if (config.typedText) {
    return readStatement(withMarksJoined(typeof problem === "string" ? problem : problem.text));
  }
  return typeof problem === "string" ? readStatement(problem, reading.typed) : { warnings: [], ...problem };
}

/** A problem that the model can take, with what its reader should know. Throws an `InputError` otherwise. */
export function checkProblem(
  trained: TrainedModel,
  problem: string | Statement,
): Statement & { warnings: string[] } {
  const { languages, tokenizer, networks } = trained;
  if (typeof problem !== "string") {
    checkObject("The solver", problem, "a problem's text", "text", "quantities");
    checkOffsets("The problem", problem);
  }
  const statement = statementOf(trained, problem);
  if (statement.quantities.length === 0) {
    const advice = statement.warnings.length > 0
      ? statement.warnings.join(" ")
      : "Write its numbers in digits.";
    throw new InputError(`The problem has no quantities to compute with. ${advice}`);
  }

  const language = languageOf(statement.text);
  const isWordless = !/\p{L}{2}/u.test(statement.text);
  if (language === null ? !isWordless : !languages.includes(language)) {
    const found = language ? `is in ${LANGUAGE_NAMES[language]}` : "is in neither Chinese nor English";
    throw new InputError(
      `The problem ${found}, and this model was trained on ${
        languages.map((l) => LANGUAGE_NAMES[l]).join(" and ")
      }. ` +
        `Use a run that was trained on the problem's language: the kit's own know Chinese and English.`,
    );
  }

  const tokens = tokenizer.encode(statement);
  const capacity = tokenCapacity(networks.model);
  if (tokens.length > capacity) {
    throw new InputError(
      `The problem has ${tokens.length} tokens, and this encoder reads ${capacity}. Shorten it.`,
    );
  }
  const words = tokens.filter((id) => id !== QUANTITY);
  const unknown = words.filter((id) => id === tokenizer.unknown);
  if (unknown.length < MANY_UNKNOWN * words.length) return statement;
  const warning =
    `The model has never seen ${unknown.length} of the problem's ${words.length} words and signs, ` +
    `so its answer may be a guess.`;
  return { ...statement, warnings: [...statement.warnings, warning] };
}
