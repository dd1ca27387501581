import type { Language, Statement } from "./problem.ts";

/** Words that an English problem can hardly avoid, and that its neighbours in the Latin script lack. */
const ENGLISH =
  /\b(?:the|and|of|is|are|were|how|what|many|much|find|each|has|have|had|does|did|if|with|from|there|they|she|it|times|plus|minus|by|than|add|calculate|compute|left|to|for|he|total|more|sum|percent|costs?)\b/gi;
const FOREIGN =
  /(?<!\p{L})(?:cu[aá]nt[oa]s?|tiene|combien|wie|viele?|und|hoeveel|heeft|quant[oaie]s?|les|des|los|las|une|una|est|ist|het|een|berapa|ile|hur|hvor|nhiêu|kaç)(?!\p{L})/giu;

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** The language of a problem's text, or null if it is neither Chinese nor English, or has no words. */
export function languageOf(text: string): Language | null {
  const han = count(text, /\p{sc=Han}/gu);
  const latin = count(text, /\p{sc=Latin}{2,}/gu);
  const other = count(text, /[^\P{L}\p{sc=Han}\p{sc=Latin}\p{sc=Common}]/gu);
  if (other > (han + latin) / 4 && other > 2) return null;
  if (han > 0 && han >= latin) return "zh";
  return count(text, ENGLISH) > count(text, FOREIGN) ? "en" : null;
}

/** The languages of at least one problem in a hundred, commonest first, judged on up to 2,000 evenly spaced ones. */
export function languagesOf(statements: readonly Statement[]): Language[] {
  const stride = Math.ceil(statements.length / 2000) | 1; // odd, as a file may alternate between two languages
  const sample = statements.filter((_, i) => i % stride === 0).map(({ text }) => languageOf(text));
  const uses = (language: Language): number => sample.filter((found) => found === language).length;
  return (["zh", "en"] as const).filter((language) => uses(language) > sample.length / 100).sort((a, b) =>
    uses(b) - uses(a)
  );
}
