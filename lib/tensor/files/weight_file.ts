/** What the readers of weight files share: their interface, their limits, and number formats. */
import { FormatError, messageOf } from "../../support/errors.ts";

export type HostArray = Float32Array | Uint8Array | Int32Array;

/** A tensor's values in ordinary memory, in row-major order. */
export interface HostTensor {
  shape: number[];
  data: HostArray;
}

/** An open file of named tensors, read one at a time. Hold it with `using`. */
export interface WeightFile extends Disposable {
  readonly metadata: Record<string, string>;
  readonly shapes: ReadonlyMap<string, number[]>;
  /** Floating-point tensors of any precision come as a `Float32Array`. */
  read(name: string): Promise<HostTensor>;
}

/** The longest safetensors header. A checkpoint keeps its tokenizer there, and XLM-R's takes 10 MB. */
export const MAX_HEADER_BYTES = 64 * 2 ** 20;
export const MAX_RANK = 8;
/** The most values in one tensor. XLM-R's largest has 256 million. */
export const MAX_VALUES = 2 ** 30;

/** Bytes per value, under safetensors' names for the types. */
export const VALUE_BYTES = { F64: 8, F32: 4, F16: 2, BF16: 2, I64: 8, I32: 4, I16: 2, I8: 1, U8: 1, BOOL: 1 };
export type Dtype = keyof typeof VALUE_BYTES;

export function countOf(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Whether `value` is the shape of a tensor within the limits. */
export function isShape(value: unknown): value is number[] {
  return Array.isArray(value) && value.length <= MAX_RANK && value.every(isCount) &&
    countOf(value.map((size) => size || 1)) <= MAX_VALUES;
}

/** The values that little-endian `bytes` hold. `bytes` must span its buffer, which the result may share. */
export function decodeValues(bytes: Uint8Array, dtype: Dtype): HostArray {
  const { buffer } = bytes;
  switch (dtype) {
    case "F32":
      return new Float32Array(buffer);
    case "F64":
      return new Float32Array(new Float64Array(buffer));
    case "F16":
      return new Float32Array(new Float16Array(buffer));
    case "BF16":
      return new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((half) => half << 16).buffer);
    case "I64":
      return Int32Array.from(new BigInt64Array(buffer), Number);
    case "I32":
      return new Int32Array(buffer);
    case "I16":
      return new Int32Array(new Int16Array(buffer));
    case "I8":
      return new Int32Array(new Int8Array(buffer));
    case "U8":
    case "BOOL":
      return bytes;
  }
}

/** A file read by position. No read allocates more than the file holds. */
export class BinaryFile implements Disposable {
  private constructor(readonly path: string, readonly size: number, private readonly file: Deno.FsFile) {}

  /** Opens `path` and hands it to `parse`, whose result then owns it. If `parse` fails, the file is closed. */
  static async parse<T>(path: string, parse: (file: BinaryFile) => T): Promise<T> {
    let handle: Deno.FsFile | undefined;
    try {
      handle = await Deno.open(path);
      return parse(new BinaryFile(path, (await handle.stat()).size, handle));
    } catch (error) {
      handle?.close();
      if (error instanceof FormatError) throw error;
      throw new FormatError(`Could not read ${path}: ${messageOf(error)}.`, { cause: error });
    }
  }

  bytes(start: number, length: number): Uint8Array {
    if (!isCount(start) || !isCount(length) || start + length > this.size) {
      throw this.cutShort(start + length);
    }
    const bytes = new Uint8Array(length);
    this.file.seekSync(start, Deno.SeekMode.Start);
    for (let done = 0; done < length;) {
      const count = this.file.readSync(bytes.subarray(done));
      if (count === null) throw this.cutShort(start + length);
      done += count;
    }
    return bytes;
  }

  view(start: number, length: number): DataView {
    return new DataView(this.bytes(start, length).buffer);
  }

  /** The error for a file that cannot be used, `why` being a clause about it. */
  damaged(why: string): FormatError {
    return new FormatError(
      `${this.path} is damaged or is not a weight file: ${why}. Replace it with a whole copy.`,
    );
  }

  cutShort(needed: number): FormatError {
    return this.damaged(`it should have at least ${needed} bytes but has ${this.size}`);
  }

  [Symbol.dispose](): void {
    this.file[Symbol.dispose]();
  }
}

/** A `WeightFile` over tensors that `valuesOf` knows how to read from `file`. */
export function weightFileOf<Entry extends { shape: number[] }>(
  file: BinaryFile,
  entries: ReadonlyMap<string, Entry>,
  valuesOf: (entry: Entry) => HostArray,
  metadata: Record<string, string> = {},
): WeightFile {
  return {
    metadata,
    shapes: new Map([...entries].map(([name, { shape }]) => [name, shape])),
    read: (name) =>
      Promise.try(() => {
        const entry = entries.get(name);
        if (!entry) throw file.damaged(`it has no tensor "${name}"`);
        return { shape: [...entry.shape], data: valuesOf(entry) };
      }),
    [Symbol.dispose]: () => file[Symbol.dispose](),
  };
}
