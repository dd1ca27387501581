import { longestOf, type Span, spansOf } from "../tensor/spans.ts";
import type { Example } from "./example.ts";

/** The `index`-th token, operand or decision of a batch's `problem`-th problem. */
export interface Site {
  readonly problem: number;
  readonly index: number;
}

/** Problems that pass through the model together, their tokens end to end. */
export interface Batch<E extends Example = Example> {
  readonly examples: readonly E[];
  /** Each problem's rows among the tokens. */
  readonly spans: readonly Span[];
  /** The whole batch, if this is one part of it: its examples, this part's first one, its most tokens. */
  readonly whole: { readonly examples: readonly E[]; readonly first: number; readonly longest: number };
}

const tokenSpans = (examples: readonly Example[]): Span[] =>
  spansOf(examples.map(({ tokens }) => tokens.length));

/** The batch of `examples`, or its part from `first` to `end`. */
export function batchOf<E extends Example>(
  examples: readonly E[],
  first = 0,
  end = examples.length,
): Batch<E> {
  const part = examples.slice(first, end);
  const whole = { examples, first, longest: longestOf(tokenSpans(examples)) };
  return { examples: part, spans: tokenSpans(part), whole };
}

/** The batch of `examples` in parts of at most `size`, for accumulating its gradient. */
export function partsOf<E extends Example>(examples: readonly E[], size: number): Batch<E>[] {
  return Array.from(
    { length: Math.ceil(examples.length / size) },
    (_, i) => batchOf(examples, i * size, (i + 1) * size),
  );
}

/** The site of each row, where `spans` holds each problem's. */
export function sitesOf(spans: readonly Span[]): Site[] {
  const sites: Site[] = [];
  spans.forEach(({ count }, problem) => {
    for (let index = 0; index < count; index++) sites.push({ problem, index });
  });
  return sites;
}
