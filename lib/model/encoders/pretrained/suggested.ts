import type { Language } from "../../../data/problem.ts";

export const MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased";

/** An encoder made for each language. */
export const ENCODER_FOR: Readonly<Record<Language, string>> = {
  zh: "hfl/chinese-roberta-wwm-ext",
  en: "FacebookAI/roberta-base",
};
