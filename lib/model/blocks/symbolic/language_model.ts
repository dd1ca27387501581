/** Bigram language models, which are counted once and never trained. */

/** By a symbol, with -1 for the start: how often each symbol follows it. */
export type Bigrams = Record<number, Record<number, number>>;

export function countBigrams(sequences: readonly (readonly number[])[]): Bigrams {
  const counts: Bigrams = {};
  for (const sequence of sequences) {
    sequence.forEach((symbol, i) => {
      const next = counts[sequence[i - 1] ?? -1] ??= {};
      next[symbol] = (next[symbol] ?? 0) + 1;
    });
  }
  return counts;
}

/** log P(sequence), with one added to the count of each of the `symbols`. */
export function logProbabilityOf(counts: Bigrams, symbols: number, sequence: readonly number[]): number {
  return sequence.reduce((sum, symbol, i) => {
    const next = counts[sequence[i - 1] ?? -1] ?? {};
    return sum + Math.log(((next[symbol] ?? 0) + 1) / Object.values(next).reduce((a, b) => a + b, symbols));
  }, 0);
}
