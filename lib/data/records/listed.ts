/** Records that list their own quantities: the English benchmarks' CSVs and our export. */
import { z } from "zod";
import { InputError } from "../../support/errors.ts";
import { MAX_QUANTITIES } from "../limits.ts";
import type { Quantity, Statement } from "../problem.ts";
import { digitQuantities } from "../reading/digits.ts";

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

/** What stands for a number in other groups' files: `temp_a`, `[NUM]`, `NUM_0`, `<n1>`, `N_2` or `number3`. */
const MASK =
  /\btemp_[a-z]\b|[[<](?:num|n|quant)_?\d*[\]>]|\b(?:NUM_?\d*|[nN]_\d+|N\d+|number_?\d+)\b|\[NUM\]|<NUM>/g;

export function hasMasks(text: string): boolean {
  return text.search(MASK) >= 0;
}

/** The text with its masks as `number0`, `number1`, … Masks with no number or letter are counted in order. */
export function withPlaceholders(text: string): string {
  let count = 0;
  return text.replace(MASK, (mask) => {
    const index = mask.startsWith("temp_") ? parseInt(mask[5], 36) - 10 : mask.match(/\d+/)?.[0] ?? count++;
    return `number${index}`;
  });
}

/** A cell's list of numbers, such as `44 (1/5) 80%` or `[3.0, 7.0]`. Null if it is something else. */
export function numbersIn(cell: unknown): Pick<Quantity, "text" | "value">[] | null {
  const items = Array.isArray(cell)
    ? cell.map(String)
    : String(cell ?? "").split(/[[\]'"]|,?\s+/).filter(Boolean);
  const numbers = items.slice(0, MAX_QUANTITIES + 1).map((text) => {
    const found = digitQuantities(text);
    return { text, value: found.length === 1 ? found[0].value : NaN };
  });
  return numbers.length > 0 && numbers.every(({ value }) => Number.isFinite(value)) ? numbers : null;
}

/** Finds each of the listed numbers after the last, whatever spaces the text has in it. Null if one is not there. */
export function locateNumbers(
  text: string,
  numbers: readonly Pick<Quantity, "text" | "value">[],
): Statement | null {
  const quantities: Quantity[] = [];
  for (const { text: listed, value } of numbers) {
    const pieces = listed.replace(/\.0$/, "").match(/[\d.]+|\S/g)!.map(RegExp.escape);
    const pattern = new RegExp(`(?<!\\d\\.?)${pieces.join(" ?")}(?:\\.0+)?(?!\\.?\\d)`, "g");
    pattern.lastIndex = quantities.at(-1)?.end ?? 0;
    const match = pattern.exec(text);
    if (!match) return null;
    quantities.push({ text: match[0], value, start: match.index, end: pattern.lastIndex });
  }
  return { text, quantities };
}
