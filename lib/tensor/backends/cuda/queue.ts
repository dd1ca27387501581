/**
 * Work on its way to the card. Launches wait here in groups, while the small arrays that they read gather in
 * pinned memory. One upload then sends all of a group's arrays, and never waits for the card.
 */
import type { Driver } from "./driver.ts";
import { addressOf, pointerTo, setAddress, written } from "./ffi.ts";
import { type Block, Pool } from "./pool.ts";
import { BLOCK, type Kernel } from "./program.ts";
import { usage } from "./usage.ts";

/** Few enough that the card works on one group while the next is made. */
const GROUP = 64;
const MOST_PARAMETERS = 16;
/** When the staging area starts again from its beginning, the arrays of the op in hand are far from there. */
const [STAGING_BYTES, MOST_STAGED_BYTES] = [32 << 20, 2 << 20];

export class Queue {
  readonly pool: Pool;
  #commands: (() => void)[] = [];

  readonly #pinned: number;
  readonly #staging: Uint8Array;
  /** The staging area's copy on the card. */
  readonly #mirror: number;
  #sent = 0;
  #staged = 0;
  /** Arrays too large to stage. They are kept until the next read. */
  readonly #oversized: Block[] = [];

  /** Eight bytes for each argument of each waiting launch, and the pointers to them that the driver takes. */
  readonly #words = new Int32Array(2 * GROUP * MOST_PARAMETERS);
  readonly #floats = new Float32Array(this.#words.buffer);
  readonly #pointers = BigUint64Array.from(
    { length: GROUP * MOST_PARAMETERS },
    (_, i) => addressOf(this.#words) + BigInt(8 * i),
  );
  readonly #firstPointer = Number(addressOf(this.#pointers));

  constructor(private readonly driver: Driver) {
    this.pool = new Pool(driver, () => this.finish());
    this.#mirror = this.pool.allocate(STAGING_BYTES).address;
    this.#pinned = written((out) => driver.cuMemHostAlloc(out, STAGING_BYTES, 0));
    this.#staging = new Uint8Array(
      Deno.UnsafePointerView.getArrayBuffer(pointerTo(this.#pinned), STAGING_BYTES),
    );
  }

  /** Where on the card this array will be, for the launches of the op in hand. */
  stage(values: ArrayBufferView): number {
    const bytes = values.byteLength;
    if (!this.canStage(values)) {
      const block = this.pool.allocate(bytes);
      this.#oversized.push(block);
      this.upload(block.address, values);
      return block.address;
    }
    if (this.#staged + bytes > STAGING_BYTES) {
      this.finish();
      this.#sent = this.#staged = 0;
    }
    const at = this.#staged;
    this.#staging.set(new Uint8Array(values.buffer, values.byteOffset, bytes), at);
    this.#staged += 16 * Math.ceil(bytes / 16);
    return this.#mirror + at;
  }

  canStage(values: ArrayBufferView): boolean {
    return values.byteLength <= MOST_STAGED_BYTES;
  }

  /** Adds a call that starts one piece of work on the card. */
  add(command: () => void): void {
    usage.launches++;
    if (this.#commands.push(command) === GROUP) this.#send();
  }

  launch({ handle, jobsPerBlock, isFloat }: Kernel, jobs: number, values: readonly number[]): void {
    const first = this.#commands.length * MOST_PARAMETERS;
    this.#words[2 * first] = jobs;
    for (let i = 0; i < values.length; i++) {
      const at = 2 * (first + 1 + i);
      if (isFloat[i]) this.#floats[at] = values[i];
      else setAddress(this.#words, at, values[i]);
    }
    const blocks = Math.ceil(jobs / jobsPerBlock);
    const pointers = this.#firstPointer + 8 * first;
    this.add(() => this.driver.cuLaunchKernel(handle, blocks, 1, 1, BLOCK, 1, 1, 0, 0, pointers, 0));
  }

  upload(to: number, values: ArrayBufferView): void {
    this.#send();
    usage.uploads++;
    this.driver.cuMemcpyHtoD_v2(to, values, values.byteLength);
  }

  /** Waits for all the work so far. Nothing that was staged is needed after that. */
  read(values: ArrayBufferView, from: number): void {
    if (values.byteLength === 0) return;
    this.#send();
    usage.reads++;
    this.driver.cuMemcpyDtoH_v2(values, from, values.byteLength);
    this.#sent = this.#staged = 0;
    for (const block of this.#oversized.splice(0)) this.pool.release(block);
  }

  finish(): void {
    this.#send();
    this.driver.cuCtxSynchronize();
  }

  #send(): void {
    const commands = this.#commands;
    this.#commands = [];
    if (this.#staged > this.#sent) {
      usage.uploads++;
      this.driver.cuMemcpyHtoDAsync_v2(
        this.#mirror + this.#sent,
        this.#pinned + this.#sent,
        this.#staged - this.#sent,
        0,
      );
      this.#sent = this.#staged;
    }
    for (const command of commands) command();
  }
}
