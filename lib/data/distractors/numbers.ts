/** The numbers of irrelevant sentences. None equals a number of the problem, so its expression cannot point at one. */
import { leavesOf } from "../../expression/compare.ts";
import type { Random } from "../../support/random.ts";
import type { Problem, Quantity } from "../problem.ts";

export type NewNumber = Pick<Quantity, "text" | "value">;

function takenBy({ quantities, expression }: Problem): Set<number> {
  return new Set([
    1,
    ...quantities.map(({ value }) => value),
    ...expression === null ? [] : leavesOf(expression),
  ]);
}

/** A whole number near the problem's own in size. */
export function wholeNumber(problem: Problem, random: Random): NewNumber {
  const taken = takenBy(problem);
  const scale = Math.min(
    10_000,
    Math.max(10, random.pick([10, ...problem.quantities.map(({ value }) => value)])),
  );
  let value = random.integer(2, Math.ceil(2 * scale));
  while (taken.has(value)) value++;
  return { text: String(value), value };
}

function drawnLike({ text, value }: NewNumber, random: Random): NewNumber {
  if (text.includes("%")) {
    const percent = 5 * random.integer(1, 19);
    return { text: `${percent}%`, value: percent / 100 };
  }
  if (text.includes("/")) {
    const bottom = random.integer(2, 10), top = random.integer(1, bottom - 1);
    return { text: text.includes("(") ? `(${top}/${bottom})` : `${top}/${bottom}`, value: top / bottom };
  }
  // From half to twice its size, and as round as it is.
  const size = Math.min(1e9, Math.max(Math.abs(value), Number.isInteger(value) ? 4 : 0.5)) *
    2 ** (2 * random.uniform() - 1);
  const step = value % 10 === 0 && size > 30 ? 10 : 1;
  const drawn = Number.isInteger(value) ? step * Math.round(size / step) : Number(size.toFixed(1));
  return { text: String(drawn), value: drawn };
}

/** A number of the same form as `model`, so that its form does not give it away. With no model it is a small one. */
export function numberLike(model: Quantity | undefined, problem: Problem, random: Random): NewNumber {
  const taken = takenBy(problem);
  const like = model ?? { text: "", value: random.pick([4, 8, 16, 32]) };
  return Array.from({ length: 8 }, () => drawnLike(like, random)).find(({ value }) => !taken.has(value)) ??
    wholeNumber(problem, random);
}
