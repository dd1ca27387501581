/** The safetensors format: the length of a JSON header in 8 bytes, the header, then every tensor's bytes. */
import { InputError } from "../../support/errors.ts";
import { writeAtomically } from "../../support/files.ts";
import {
  BinaryFile,
  countOf,
  decodeValues,
  type Dtype,
  type HostArray,
  isCount,
  isShape,
  MAX_HEADER_BYTES,
  VALUE_BYTES,
  type WeightFile,
  weightFileOf,
} from "./weight_file.ts";

export type { HostArray, HostTensor, WeightFile } from "./weight_file.ts";

/** A tensor to write. Its values are asked for only when their turn comes. */
export interface TensorSource {
  name: string;
  /** The values of `F16` are given as 32-bit floats, and rounded. */
  dtype: "F32" | "F16" | "U8" | "I32";
  shape: readonly number[];
  read(): Promise<HostArray>;
}

export interface SafetensorsFile extends WeightFile {
  /** All that comes before the tensors' bytes. */
  readonly header: Uint8Array;
}

interface Entry {
  dtype: Dtype;
  shape: number[];
  data_offsets: [number, number];
}

const ARRAY_OF = { F32: Float32Array, F16: Float32Array, U8: Uint8Array, I32: Int32Array };

/** All that comes before the tensors' bytes. */
export function headerOf(
  tensors: readonly Omit<TensorSource, "read">[],
  metadata: Record<string, string>,
): Uint8Array {
  let start = 0;
  const entries = tensors.map(({ name, dtype, shape }) => {
    const end = start + countOf(shape) * VALUE_BYTES[dtype];
    const entry = [name, { dtype, shape, data_offsets: [start, end] }];
    start = end;
    return entry;
  });
  const json = new TextEncoder().encode(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );
  if (json.length > MAX_HEADER_BYTES) throw new RangeError(`a header of ${json.length} bytes is too long`);
  const header = new Uint8Array(8 + Math.ceil(json.length / 8) * 8).fill(0x20);
  new DataView(header.buffer).setBigUint64(0, BigInt(header.length - 8), true);
  header.set(json, 8);
  return header;
}

function halvesOf(name: string, data: HostArray): Float16Array {
  const halves = new Float16Array(data);
  if (!halves.includes(Infinity) && !halves.includes(-Infinity)) return halves;
  throw new InputError(`${name} has a value beyond ±65,504, which 16-bit floats cannot hold. Keep 32 bits.`);
}

async function* serialize(
  tensors: readonly TensorSource[],
  metadata: Record<string, string>,
): AsyncGenerator<Uint8Array> {
  yield headerOf(tensors, metadata);
  for (const tensor of tensors) {
    const data = await tensor.read();
    if (!(data instanceof ARRAY_OF[tensor.dtype]) || data.length !== countOf(tensor.shape)) {
      throw new TypeError(
        `the values of "${tensor.name}" are not ${tensor.dtype} of shape [${tensor.shape}]`,
      );
    }
    const stored = tensor.dtype === "F16" ? halvesOf(tensor.name, data) : data;
    yield new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength);
  }
}

/** Replaces `path` atomically, reading the tensors in order and holding one at a time. */
export function writeSafetensors(
  path: string,
  tensors: readonly TensorSource[],
  metadata: Record<string, string>,
): Promise<void> {
  return writeAtomically(path, serialize(tensors, metadata));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isEntry(value: unknown): value is Entry {
  if (!isRecord(value)) return false;
  const { dtype, shape, data_offsets: span } = value;
  return typeof dtype === "string" && Object.hasOwn(VALUE_BYTES, dtype) && isShape(shape) &&
    Array.isArray(span) && span.length === 2 && span.every(isCount) &&
    span[1] - span[0] === countOf(shape) * VALUE_BYTES[dtype as Dtype];
}

function readHeader(file: BinaryFile): { header: Record<string, unknown>; dataStart: number } {
  const length = file.view(0, 8).getBigUint64(0, true);
  if (length > MAX_HEADER_BYTES) {
    throw file.damaged(`its header claims ${length} bytes, and the limit is ${MAX_HEADER_BYTES}`);
  }
  const bytes = file.bytes(8, Number(length));
  try {
    const header: unknown = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    if (isRecord(header)) return { header, dataStart: 8 + bytes.length };
  } catch {
    // Reported below, like JSON of the wrong kind.
  }
  throw file.damaged("its header is not a JSON object");
}

/**
 * Opens a safetensors file. Its tensors must fill it exactly, so one that was cut short is refused here.
 *
 * @throws {FormatError} if the file is missing, damaged or past the limits.
 */
export function openSafetensors(path: string): Promise<SafetensorsFile> {
  return BinaryFile.parse(path, (file) => {
    const { header: { __metadata__: given, ...described }, dataStart } = readHeader(file);
    const metadata = given ?? {};
    if (!isRecord(metadata) || Object.values(metadata).some((value) => typeof value !== "string")) {
      throw file.damaged("its metadata is not a map of strings");
    }
    const entries = new Map(
      Object.entries(described).map(([name, entry]) => {
        if (isEntry(entry)) return [name, entry];
        throw file.damaged(`the type, shape and size of "${name.slice(0, 100)}" do not make a tensor`);
      }),
    );
    let end = 0;
    const spans = [...entries.values()].map((entry) => entry.data_offsets);
    for (const span of spans.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
      if (span[0] !== end) throw file.damaged("its tensors overlap or leave a gap");
      end = span[1];
    }
    if (dataStart + end !== file.size) {
      throw file.damaged(`it should have ${dataStart + end} bytes but has ${file.size}`);
    }
    const valuesOf = ({ dtype, data_offsets: [from, to] }: Entry): HostArray =>
      decodeValues(file.bytes(dataStart + from, to - from), dtype);
    const weights = weightFileOf(file, entries, valuesOf, metadata as Record<string, string>);
    return { ...weights, header: file.bytes(0, dataStart) };
  });
}
