/** Fills the bundled templates with people, words and numbers. data/bundled/topic.ts gives their syntax. */
import type { Story, Words } from "../../../data/bundled/topic.ts";
import { PEOPLE } from "../../../data/bundled/words.ts";
import { leavesOf } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { parseExpression } from "../../expression/parse.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Random } from "../../support/random.ts";
import type { Language, Quantity } from "../problem.ts";

/** Whether every step gives a positive amount, and a whole one unless it only combines percentages. */
function isSensible(node: Expression): boolean {
  if (typeof node === "number") return true;
  const value = evaluateExpression(node) ?? 0;
  const isCount = leavesOf(node).some((leaf) => leaf > 1);
  const isWhole = Math.abs(value - Math.round(value)) < 1e-9 && value > 1.5;
  return value > 0 && (isWhole || !isCount) && isSensible(node.left) && isSensible(node.right);
}

/** Different numbers, as written, that suit the story, and the expression that they make. */
export function drawNumbers(story: Story, random: Random): { numbers: Words; expression: Expression } {
  while (true) {
    const drawn = Object.entries(story.numbers).map(([name, [low, high, unit]]) => [
      name,
      unit ? `${5 * random.integer(low / 5, high / 5)}%` : String(random.integer(low, high)),
    ]);
    const numbers: Words = Object.fromEntries(drawn);
    if (new Set(Object.values(numbers)).size < drawn.length) continue;
    const expression = parseExpression(story.expression.replace(/[a-z]/g, (name) => numbers[name]));
    if (isSensible(expression)) return { numbers, expression };
  }
}

/** Puts the two numbers of a sum or product in the text's order, so that the wording settles the tree as well as the value. */
export function inTextOrder(node: Expression, quantities: readonly Quantity[]): Expression {
  if (typeof node === "number") return node;
  const [left, right] = [inTextOrder(node.left, quantities), inTextOrder(node.right, quantities)];
  const [first, second] = [left, right].map((side) => quantities.findIndex(({ value }) => value === side));
  const swaps = (node.op === "+" || node.op === "*") && second >= 0 && second < first;
  return swaps ? { op: node.op, left: right, right: left } : { op: node.op, left, right };
}

/** One text from a template. `words` are the topic's words and the numbers. */
export function fillTemplate(template: string, words: Words, language: Language, random: Random): string {
  const person = random.pick(PEOPLE[language]);
  const other = random.pick(PEOPLE[language].filter((someone) => someone !== person));
  const slots: Words = { ...person, P: person.name, Q: other.name, ...words };
  const [isPast, spellsDollars] = [random.uniform() < 0.5, random.uniform() < 0.5];
  return template
    .replace(/\{\$(\w)\}/g, (_, name) => spellsDollars ? `{${name}} dollars` : `$\{${name}}`)
    .replace(/\{(\w+)\}/g, (slot, name) => slots[name] ?? slot)
    .replace(/<([^/>]*)\/([^>]*)>/g, (_, present, past) => isPast ? past : present)
    .replace(/\[([^\]]*)\]/g, (_, choices: string) => random.pick(choices.split("|")))
    .replace(/(?<=^|[.?] )[a-z]/g, (letter) => letter.toUpperCase());
}
