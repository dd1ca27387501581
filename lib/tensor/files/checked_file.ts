/** A safetensors file whose last tensor holds a CRC-32 of each of the others, so that damage is noticed. */
import { crc32 } from "node:zlib";
import { FormatError } from "../../support/errors.ts";
import { type HostArray, type TensorSource, type WeightFile, writeSafetensors } from "./safetensors.ts";

const CHECKSUMS = "checksums";

function checksumOf(name: string, data: HostArray): number {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return (crc32(bytes) ^ crc32(name)) | 0;
}

/** The checksums stand in the order of the tensors' sorted names. */
export function writeChecked(
  path: string,
  tensors: TensorSource[],
  metadata: Record<string, string>,
): Promise<void> {
  const names = tensors.map(({ name }) => name).sort(), checksums = new Int32Array(names.length);
  const summed = tensors.map((tensor) => ({
    ...tensor,
    async read(): Promise<HostArray> {
      const data = await tensor.read();
      checksums[names.indexOf(tensor.name)] = checksumOf(tensor.name, data);
      return data;
    },
  }));
  const read = (): Promise<HostArray> => Promise.resolve(checksums);
  return writeSafetensors(
    path,
    [...summed, { name: CHECKSUMS, dtype: "I32", shape: [names.length], read }],
    metadata,
  );
}

/** A reader of `file` that throws a `FormatError` for a tensor that is missing or has changed. */
export async function checkedReader(file: WeightFile, path: string): Promise<WeightFile["read"]> {
  const damaged = (name: string): FormatError =>
    new FormatError(`${path} is damaged: "${name}" is missing or corrupt.`);
  const names = [...file.shapes.keys()].filter((name) => name !== CHECKSUMS).sort();
  if (file.shapes.get(CHECKSUMS)?.[0] !== names.length) throw damaged(CHECKSUMS);
  const { data: checksums } = await file.read(CHECKSUMS);
  return async (name) => {
    const tensor = names.includes(name) ? await file.read(name) : null;
    if (!tensor || checksumOf(name, tensor.data) !== checksums[names.indexOf(name)]) throw damaged(name);
    return tensor;
  };
}
