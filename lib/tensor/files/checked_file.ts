/** A safetensors file whose last tensor holds a CRC-32 of each of the others, and of the header, so that damage is noticed. */
import { crc32 } from "node:zlib";
import { FormatError } from "../../support/errors.ts";
import {
  headerOf,
  type HostArray,
  type SafetensorsFile,
  type TensorSource,
  type WeightFile,
  writeSafetensors,
} from "./safetensors.ts";

const CHECKSUMS = "checksums";

function checksumOf(name: string, data: HostArray): number {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return (crc32(bytes) ^ crc32(name)) | 0;
}

/** The checksums stand in the order of the tensors' sorted names, and the header's last. */
export function writeChecked(
  path: string,
  tensors: TensorSource[],
  metadata: Record<string, string>,
): Promise<void> {
  const names = tensors.map(({ name }) => name).sort();
  const checksums = new Int32Array(names.length + 1);
  const summed = tensors.map((tensor) => ({
    ...tensor,
    async read(): Promise<HostArray> {
      const data = await tensor.read();
      const asRead = tensor.dtype === "F16" ? new Float32Array(new Float16Array(data)) : data;
      checksums[names.indexOf(tensor.name)] = checksumOf(tensor.name, asRead);
      return data;
    },
  }));
  const read = (): Promise<HostArray> => Promise.resolve(checksums);
  const all: TensorSource[] = [...summed, { name: CHECKSUMS, dtype: "I32", shape: [checksums.length], read }];
  checksums[names.length] = crc32(headerOf(all, metadata));
  return writeSafetensors(path, all, metadata);
}

export interface CheckedFile {
  /** Throws a `FormatError` for a tensor that is missing or has changed. */
  readonly read: WeightFile["read"];
  /** By the tensors' sorted names. */
  readonly checksums: ReadonlyMap<string, number>;
}

/** `coversHeader` is false for a file from before the header had a checksum. */
export async function checked(
  file: SafetensorsFile,
  path: string,
  coversHeader: boolean,
): Promise<CheckedFile> {
  const damaged = (part: string): FormatError =>
    new FormatError(`${path} is damaged: ${part} is missing or corrupt.`);
  const names = [...file.shapes.keys()].filter((name) => name !== CHECKSUMS).sort();
  if (file.shapes.get(CHECKSUMS)?.[0] !== names.length + Number(coversHeader)) {
    throw damaged(`"${CHECKSUMS}"`);
  }
  const { data } = await file.read(CHECKSUMS);
  if (coversHeader && data.at(-1) !== (crc32(file.header) | 0)) throw damaged("its header");
  const checksums = new Map(names.map((name, i) => [name, data[i]]));
  return {
    checksums,
    async read(name): ReturnType<WeightFile["read"]> {
      const tensor = checksums.has(name) ? await file.read(name) : null;
      if (!tensor || checksumOf(name, tensor.data) !== checksums.get(name)) throw damaged(`"${name}"`);
      return tensor;
    },
  };
}
