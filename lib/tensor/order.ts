/** Selection among hundreds of millions of numbers, without sorting them or holding them all in JavaScript. */
import type * as tf from "@tensorflow/tfjs";
import { kernels } from "./kernels.ts";

/** Maps a float's bits to an unsigned integer in the floats' order. */
const keyOf = (bits: number): number => (bits ^ ((bits >> 31) | 0x80000000)) >>> 0;

function floatOf(key: number): number {
  return new Float32Array(Int32Array.of(key ^ (key >>> 31 ? 0x80000000 : 0xffffffff)).buffer)[0];
}

/** Counts the keys by their high 16 bits or, among those whose high bits are `high`, by their low ones. */
async function countDigits(tensors: readonly tf.Tensor[], high: number | null): Promise<ArrayLike<number>> {
  const kernel = kernels().countDigits;
  if (kernel) return kernel(tensors, high);
  const counts = new Float64Array(1 << 16);
  for (const tensor of tensors) {
    const values = await tensor.data<"float32">();
    const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
    for (let i = 0; i < bits.length; i++) {
      const key = keyOf(bits[i]);
      if (high === null) counts[key >>> 16]++;
      else if (key >>> 16 === high) counts[key & 0xffff]++;
    }
  }
  return counts;
}

/** The value with `rank` others before it in ascending order. It is found 16 bits at a time, by counting. */
export async function orderStatistic(tensors: readonly tf.Tensor[], rank: number): Promise<number> {
  function digitAtRank(counts: ArrayLike<number>): number {
    let digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    return digit;
  }
  const high = digitAtRank(await countDigits(tensors, null));
  const low = digitAtRank(await countDigits(tensors, high));
  return floatOf(high * (1 << 16) + low);
}
