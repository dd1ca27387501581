/** The card's memory. All work goes through one queue, in order, so a released block can be handed out at once. */
import { OutOfDeviceMemory } from "../../../support/errors.ts";
import { type Driver, DriverError, freeBytes, OUT_OF_MEMORY } from "./driver.ts";
import { written } from "./ffi.ts";
import { usage } from "./usage.ts";

export interface Block {
  readonly address: number;
  readonly sizeClass: number;
}

/** Sizes are rounded up, to four in each doubling, and a free block of up to twice the size will do. */
const [SMALLEST_BYTES, CLASSES_PER_DOUBLING] = [512, 4];
/** The kernels count entries in 32-bit integers. */
const MOST_BYTES = 4 * (2 ** 31 - 2 ** 16);
/** Left for the driver and cuBLAS, which load code as they need it and cannot recover if it does not fit. */
export const RESERVED_BYTES = 256 * 2 ** 20;

function classOf(bytes: number): number {
  return Math.ceil(CLASSES_PER_DOUBLING * Math.log2(Math.max(1, bytes / SMALLEST_BYTES)));
}

function bytesOf(sizeClass: number): number {
  return Math.ceil(SMALLEST_BYTES * 2 ** (sizeClass / CLASSES_PER_DOUBLING));
}

export class Pool {
  readonly #free: Block[][] = [];
  #heldBytes = 0;

  /** `finish` waits until the card has done all the work that may still use a released block. */
  constructor(private readonly driver: Driver, private readonly finish: () => void) {}

  allocate(bytes: number): Block {
    const sizeClass = classOf(bytes);
    for (let larger = sizeClass; larger <= sizeClass + CLASSES_PER_DOUBLING; larger++) {
      const block = this.#free[larger]?.pop();
      if (block) return block;
    }
    let block = bytes <= MOST_BYTES && this.#grow(sizeClass);
    if (block === null) {
      this.#giveBack();
      block = this.#grow(sizeClass);
    }
    if (block) return block;
    const megabytes = (count: number): string => `${Math.ceil(count / 1e6)} MB`;
    throw new OutOfDeviceMemory(
      `The GPU's memory is full: the kit holds ${megabytes(this.#heldBytes)} and needs ${
        megabytes(bytes)
      } more. ` +
        `Use a smaller model, fewer jobs on the card, or another card.`,
    );
  }

  release(block: Block): void {
    (this.#free[block.sizeClass] ??= []).push(block);
  }

  #grow(sizeClass: number): Block | null {
    const bytes = bytesOf(sizeClass);
    if (freeBytes(this.driver) < bytes + RESERVED_BYTES) return null;
    try {
      const address = written((out) => this.driver.cuMemAlloc_v2(out, bytes));
      this.#heldBytes += bytes;
      usage.peakBytes = Math.max(usage.peakBytes, this.#heldBytes);
      return { address, sizeClass };
    } catch (error) {
      if (error instanceof DriverError && error.status === OUT_OF_MEMORY) return null;
      throw error;
    }
  }

  #giveBack(): void {
    this.finish();
    for (const { address, sizeClass } of this.#free.splice(0).flat()) {
      this.driver.cuMemFree_v2(address);
      this.#heldBytes -= bytesOf(sizeClass);
    }
  }
}
