/** Which of a row's cells give its equation and its answer. */
import type { Row } from "../files/columns.ts";
import type { Solution } from "../labels/label.ts";
import type { ReadingVersion } from "../problem.ts";
import { arithmeticText, cellText, isObject } from "./cells.ts";

const OPTION = /(?:^|[\s,;'"[(])([a-h]) ?[).:．、] ?/i;
const BARE_EQUATION = /^(?:[a-z] ?=)?[^\p{L}]*[\d)%] ?[-+*×÷] ?[\d(][^\p{L}]*$/iu;

/** A list is an equation's tokens, or several equations, or several answers. */
function listText(cell: unknown, isEquation: boolean): string {
  if (!Array.isArray(cell) || cell.length === 1) return arithmeticText(cell);
  const items = cell.map(cellText);
  return items.join(isEquation && items.some((item) => /^[-+*/^=]$/.test(item)) ? " " : "; ");
}

/** The option with this letter in `a ) 11 , b ) 12`, `["A)11", "B)12"]`, `[11, 12]` or `{"A": 11, "B": 12}`. */
function optionOf(options: unknown, letter: string): string | undefined {
  if (isObject(options)) return cellText(options[letter.toUpperCase()] ?? options[letter]) || undefined;
  if (Array.isArray(options)) {
    return cellText(options[parseInt(letter, 36) - 10]).replace(/^\(?[a-h] ?[).:．、] ?/i, "") || undefined;
  }
  const pieces = cellText(options).split(OPTION);
  const at = pieces.findIndex((piece, i) => i % 2 === 1 && piece.toLowerCase() === letter);
  return at < 0 ? undefined : pieces[at + 1].replace(/[\s,;'"\]]+$/, "");
}

/** Options that are records, as in `[{"label": "A", "text": "11"}]` or `{"label": ["A"], "text": ["11"]}`, by their letters. */
function byLetter(options: unknown): unknown {
  const columns = isObject(options) ? Object.values(options) : [];
  const records = columns.length === 2 && columns.every(Array.isArray)
    ? columns[0].map((cell, i) => [cell, columns[1][i]])
    : [options].flat(2).filter(isObject).map(Object.values).filter(() => Array.isArray(options));
  const isLetter = (cell: unknown): boolean => /^[a-h]$/i.test(cellText(cell));
  const pairs = records.filter((cells) => cells.length === 2 && cells.some(isLetter));
  return pairs.length === 0
    ? options
    : Object.fromEntries(pairs.map((pair) => isLetter(pair[0]) ? pair : pair.toReversed()));
}

/** MathQA's options are cut into tokens, and some have lost the `r` of `rs .`. `520 , 380` is two numbers there. */
function tidied(option: string, version: ReadingVersion): string {
  const bare = option.replace(
    version === 2 ? /^(?:r?s ?\.|rs\b|\$)\s*/i : /^(?:r?s ?\.|rs\b|\$(?!.*\$))\s*/i,
    "",
  );
  const isAmount = version === 2 || bare !== option || /\d,\d{3}\b|, \d{3}\.\d/.test(bare);
  return bare.replace(/^([-.]) /, "$1").replace(
    isAmount ? /(?<=\d) ?([/,]) (?=\d)/g : /(?<=\d) ?(\/) (?=\d)/g,
    "$1",
  );
}

export function solutionOf(row: Row, version: ReadingVersion): Solution {
  const [equation, answer] = [listText(row.equation, true), listText(row.answer, false)];
  const letter = (answer || cellText(row.correct)).match(/^\(?([a-h])\)?$/i)?.[1].toLowerCase();
  const option = letter && optionOf(version === 2 ? row.options : byLetter(row.options), letter);
  if (option) return { equation, answer: tidied(option, version), working: "", isChoice: true };
  const working = equation === "" ? arithmeticText(row.working) : "";
  if (BARE_EQUATION.test(working.slice(0, 400))) {
    return { equation: working, answer, working: "", isChoice: false };
  }
  // A column such as `label` or `output` that holds no number is not about the solution.
  return { equation, answer: answer || (/\d/.test(working) ? working : ""), working, isChoice: false };
}
