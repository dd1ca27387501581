/** Fitting work into a GPU's memory. */
import { OutOfDeviceMemory } from "../support/errors.ts";

/** One result for each item. If the GPU's memory runs out, each half of the items is taken by itself. */
export async function inHalvesIfNeeded<T, R>(
  items: readonly T[],
  compute: (part: readonly T[]) => Promise<R[]>,
): Promise<R[]> {
  try {
    return await compute(items);
  } catch (error) {
    if (!(error instanceof OutOfDeviceMemory) || items.length === 1) throw error;
    const middle = Math.ceil(items.length / 2);
    const first = await inHalvesIfNeeded(items.slice(0, middle), compute);
    return first.concat(await inHalvesIfNeeded(items.slice(middle), compute));
  }
}
