/** Which of a row's cells give its equation and its answer. */
import type { Row } from "../files/columns.ts";
import type { Solution } from "../labels/label.ts";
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

/** MathQA's options are cut into tokens, and some have lost the `r` of `rs .`. */
function tidied(option: string): string {
  return option.replace(/^(?:r?s ?\.|rs\b|\$)\s*/i, "").replace(/^([-.]) /, "$1").replace(
    /(?<=\d) ?([/,]) (?=\d)/g,
    "$1",
  );
}

export function solutionOf(row: Row): Solution {
  const [equation, answer] = [listText(row.equation, true), listText(row.answer, false)];
  const letter = (answer || cellText(row.correct)).match(/^\(?([a-h])\)?$/i)?.[1].toLowerCase();
  const option = letter && optionOf(row.options, letter);
  if (option) return { equation, answer: tidied(option), working: "", isChoice: true };
  const working = equation === "" ? arithmeticText(row.working) : "";
  if (BARE_EQUATION.test(working.slice(0, 400))) {
    return { equation: working, answer, working: "", isChoice: false };
  }
  // A column such as `label` or `output` that holds no number is not about the solution.
  return { equation, answer: answer || (/\d/.test(working) ? working : ""), working, isChoice: false };
}
