/** Selection among hundreds of millions of numbers, without sorting them or holding them all in JavaScript. */
import * as tf from "@tensorflow/tfjs";
import { kernels } from "./kernels.ts";

/** Maps a float's bits to an unsigned integer in the floats' order. */
const keyOf = (bits: number): number => (bits ^ ((bits >> 31) | 0x80000000)) >>> 0;

function floatOf(key: number): number {
  return new Float32Array(Int32Array.of(key ^ (key >>> 31 ? 0x80000000 : 0xffffffff)).buffer)[0];
}

/** Counts the keys by their high 16 bits or, among those whose high bits are `high`, by their low ones. */
async function countDigits(tensor: tf.Tensor, high: number | null): Promise<ArrayLike<number>> {
  const kernel = kernels().countDigits;
  if (kernel) return kernel(tensor, high);
  const counts = new Float64Array(1 << 16);
  const values = await tensor.data<"float32">();
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let i = 0; i < bits.length; i++) {
    const key = keyOf(bits[i]);
    if (high === null) counts[key >>> 16]++;
    else if (key >>> 16 === high) counts[key & 0xffff]++;
  }
  return counts;
}

/**
 * The value with `rank` others before it in ascending order. It is found 16 bits at a time, by counting.
 * The values are those of `measure` on each tensor. They are made for one tensor at a time, and twice.
 */
export async function orderStatistic(
  tensors: readonly tf.Tensor[],
  rank: number,
  measure: (tensor: tf.Tensor) => tf.Tensor = tf.clone,
): Promise<number> {
  async function digitAtRank(high: number | null): Promise<number> {
    const counts = new Float64Array(1 << 16);
    for (const tensor of tensors) {
      const values = measure(tensor);
      const own = await countDigits(values, high).finally(() => values.dispose());
      for (let digit = 0; digit < counts.length; digit++) counts[digit] += own[digit];
    }
    let digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    return digit;
  }
  const high = await digitAtRank(null);
  return floatOf(high * (1 << 16) + await digitAtRank(high));
}
