/** Seeded randomness. Nothing in the kit calls `Math.random`, so a seed fixes a whole run. */

/** MurmurHash3's finaliser: each input bit flips about half of the output bits. */
function scramble(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

/** A 32-bit seed for one purpose, such as `seedOf(seed, "order", epoch)`. */
export function seedOf(...parts: readonly (number | string)[]): number {
  const text = parts.join("\0");
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = scramble(hash + text.charCodeAt(i) + 0x9e3779b9);
  return hash;
}

/** A stream of random numbers (SFC32), fixed by the parts that name it. */
export class Random {
  #a: number;
  #b: number;
  #c: number;
  #count = 1;

  constructor(...parts: readonly (number | string)[]) {
    [this.#a, this.#b, this.#c] = [0, 1, 2].map((word) => seedOf(word, ...parts) | 0);
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    const sum = (this.#a + this.#b + this.#count) | 0;
    this.#count = (this.#count + 1) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  }

  /** Standard normal, by the Box–Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** An integer from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor(this.uniform() * (high - low + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  /** A shuffled copy. */
  shuffled<T>(items: readonly T[]): T[] {
    const copy = [...items];
    for (let i = copy.length - 1; i > 0; i--) {
      const j = this.integer(0, i);
      [copy[i], copy[j]] = [copy[j], copy[i]];
    }
    return copy;
  }
}
