/**
 * Philox 4×32 (Salmon et al. 2011), seeded as TensorFlow's stateless ops seed it. Any number of a stream can
 * be computed alone, and JavaScript, TensorFlow and our kernel all give the same ones.
 */

type Words = [number, number, number, number];

function multiplyHigh(a: number, b: number): number {
  const low = (a & 0xffff) * b, high = (a >>> 16) * b; // Each is below 2⁴⁸, so exact.
  return Math.floor((high + Math.floor(low / 0x10000)) / 0x10000);
}

function philox([c0, c1, c2, c3]: Words, key0: number, key1: number): Words {
  for (let round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
    const first = c0 >>> 0, third = c2 >>> 0;
    c0 = multiplyHigh(third, 0xcd9e8d57) ^ c1 ^ key0;
    c1 = Math.imul(third, 0xcd9e8d57);
    c2 = multiplyHigh(first, 0xd2511f53) ^ c3 ^ key1;
    c3 = Math.imul(first, 0xd2511f53);
  }
  return [c0, c1, c2, c3];
}

/** The key and the upper counter of the stream of a seed of two non-negative 31-bit integers. */
export function streamOf(seed: Int32Array): Int32Array {
  return Int32Array.from(philox([seed[0], 0, seed[1], 0], 0x3ec8f720, 0x02461e29));
}

/** Fills `target` with the stream's uniform numbers from the `first`. */
export function fillUniform(target: Float32Array, stream: Int32Array, first: number): void {
  for (let i = -(first % 4); i < target.length; i += 4) {
    const words = philox([(first + i) / 4, 0, stream[2], stream[3]], stream[0], stream[1]);
    for (let j = Math.max(0, -i); j < 4 && i + j < target.length; j++) {
      target[i + j] = (words[j] & 0x7fffff) / 0x800000;
    }
  }
}
