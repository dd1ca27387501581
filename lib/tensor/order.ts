/** Selection among hundreds of millions of numbers, without sorting them or holding them all in JavaScript. */
import type * as tf from "@tensorflow/tfjs";

/** Maps a float's bits to an unsigned integer in the floats' order. */
const keyOf = (bits: number): number => (bits ^ ((bits >> 31) | 0x80000000)) >>> 0;

function floatOf(key: number): number {
  return new Float32Array(Int32Array.of(key ^ (key >>> 31 ? 0x80000000 : 0xffffffff)).buffer)[0];
}

/** The value with `rank` others before it in ascending order. It is found 16 bits at a time, by counting. */
export async function orderStatistic(tensors: readonly tf.Tensor[], rank: number): Promise<number> {
  let found = 0;
  for (const shift of [16, 0]) {
    const counts = new Float64Array(1 << 16);
    for (const tensor of tensors) {
      const values = await tensor.data<"float32">();
      const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
      for (let i = 0; i < bits.length; i++) {
        const key = keyOf(bits[i]);
        if (shift === 16 || key >>> 16 === found) counts[(key >>> shift) & 0xffff]++;
      }
    }
    let digit = 0;
    while (rank >= counts[digit]) rank -= counts[digit++];
    found = found * (1 << 16) + digit;
  }
  return floatOf(found);
}
