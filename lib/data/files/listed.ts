/** Records that list their own quantities: the English benchmarks' CSVs and our export. */
import { z } from "zod";
import { type Expression, type Operator, OPERATORS } from "../../expression/tree.ts";
import { InputError } from "../../support/errors.ts";
import type { Quantity, Statement } from "../problem.ts";

const PLACEHOLDER = /\bnumber(\d+)\b/;

export function hasPlaceholders(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** Writes `numbers[i]` in the place of each `number0`, `number1`, … */
export function fillPlaceholders(template: string, numbers: readonly number[]): Statement {
  const [first, ...pieces] = template.split(PLACEHOLDER);
  const quantities: Quantity[] = [];
  let text = first;
  for (let i = 0; i < pieces.length; i += 2) {
    const value = numbers[Number(pieces[i])];
    if (!Number.isFinite(value)) {
      throw new InputError(`The text has number${pieces[i]}, but the Numbers column gives it no value.`);
    }
    quantities.push({
      text: String(value),
      value,
      start: text.length,
      end: text.length + String(value).length,
    });
    text += value + pieces[i + 1];
  }
  return { text, quantities };
}

/** Reads `- number0 * 2.0 number1`, or gives null if it is not one tree in prefix. */
export function parsePrefix(equation: string, numbers: readonly number[]): Expression | null {
  const stack: Expression[] = [];
  const tokens = equation.split(/\s+/);
  if (tokens.length > 1000) return null;
  for (const token of tokens.reverse()) {
    if (OPERATORS.includes(token as Operator)) {
      const [left, right] = [stack.pop(), stack.pop()];
      if (left === undefined || right === undefined) return null;
      stack.push({ op: token as Operator, left, right });
      continue;
    }
    const value = /^number\d+$/.test(token)
      ? numbers[Number(token.slice(6))]
      : /^-?[\d.]+$/.test(token)
      ? Number(token)
      : NaN;
    if (!Number.isFinite(value)) return null;
    stack.push(value);
  }
  return stack.length === 1 ? stack[0] : null;
}

const exported = z.array(
  z.object({ text: z.string().min(1), value: z.number(), start: z.int().min(0).optional() }),
);

/** Finds exported quantities in their text, each after the last. Null if `listed` is not such a list. */
export function locateQuantities(text: string, listed: unknown): Statement | null {
  const { data } = Array.isArray(listed) ? exported.safeParse(listed) : { data: undefined };
  if (data === undefined) return null;
  let end = 0;
  const quantities = data.map((quantity) => {
    const start = text.indexOf(quantity.text, Math.max(end, quantity.start ?? 0));
    if (start < 0) {
      throw new InputError(
        `The quantity "${quantity.text}" is listed but is not in the text. Mend the list, or remove it to have the text read afresh.`,
      );
    }
    end = start + quantity.text.length;
    return { text: quantity.text, value: quantity.value, start, end };
  });
  return { text, quantities };
}
