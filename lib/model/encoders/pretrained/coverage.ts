/** Whether a pretrained vocabulary was made for the language of the data. */
import type { Language, Statement } from "../../../data/problem.ts";
import { InputError } from "../../../support/errors.ts";
import type { Tokenizer } from "../../tokenizer.ts";
import { ENCODER_FOR, MULTILINGUAL_ENCODER } from "./suggested.ts";

/** The share of a language's units that a vocabulary may lack. docs/encoders.md has the measurements behind it. */
const MOST_LACKING = 0.25;
/** Fewer units than this say too little about a vocabulary. */
const FEWEST_UNITS = 20;

const HAN = /\p{Script=Han}/gu;

const LANGUAGES: Readonly<
  Record<Language, { name: string; units: string; unitsOf(text: string): string[] }>
> = {
  zh: { name: "Chinese", units: "characters", unitsOf: (text) => text.match(HAN) ?? [] },
  // Names and long words are split by every vocabulary, and the letters in a Chinese text are not English.
  en: {
    name: "English",
    units: "short words",
    unitsOf: (text) => text.match(HAN) ? [] : text.match(/\b[a-z]{2,6}\b/g) ?? [],
  },
};

/**
 * The share of the texts' Chinese characters, or short English words, that have no token of their own; null if
 * there are too few to tell. Counting unknown tokens would not do: byte-level BPE spells anything in bytes, and
 * Chinese BERT spells English in scraps.
 */
export function shareLacking(
  tokenizer: Tokenizer,
  statements: readonly Statement[],
  language: Language,
): number | null {
  const counts = new Map<string, number>();
  for (const { text } of statements) {
    for (const unit of LANGUAGES[language].unitsOf(text)) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  }
  let [lacking, total] = [0, 0];
  for (const [unit, count] of counts) {
    const ids = tokenizer.encode({ text: language === "en" ? ` ${unit}` : unit, quantities: [] });
    if (!ids.some((id) => tokenizer.piece(id) === unit.normalize("NFC"))) lacking += count;
    total += count;
  }
  return total < FEWEST_UNITS ? null : lacking / total;
}

/** @throws {InputError} with a better choice, if the encoder's vocabulary does not cover one of `languages`. */
export function checkCoverage(
  encoderName: string,
  tokenizer: Tokenizer,
  statements: readonly Statement[],
  languages: readonly Language[],
): void {
  for (const language of languages) {
    const share = shareLacking(tokenizer, statements, language) ?? 0;
    if (share <= MOST_LACKING) continue;
    const { name, units } = LANGUAGES[language];
    const choices = [
      ...(languages.length === 1 ? [ENCODER_FOR[language]] : []),
      MULTILINGUAL_ENCODER,
      "recurrent",
    ];
    const advice = choices.filter((choice) => choice !== encoderName).map((choice) => `--encoder ${choice}`);
    throw new InputError(
      `The vocabulary of ${encoderName} does not cover ${name}: it has no token for ${
        Math.round(100 * share)
      }% ` +
        `of the ${name} ${units} in these problems. Try ${advice.join(" or ")}.`,
    );
  }
}
