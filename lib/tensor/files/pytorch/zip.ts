/** Finds the members of an uncompressed zip archive, so that a gigabyte of them can be read one at a time. */
import type { BinaryFile } from "../weight_file.ts";

/** Where some bytes lie in a file. */
export interface ByteRange {
  start: number;
  length: number;
}

const [END, END64_LOCATOR, MEMBER, LOCAL_HEADER] = [0x06054b50, 0x07064b50, 0x02014b50, 0x04034b50];
/** In a 32-bit field: the true value is in the 64-bit extension. */
const EXTENDED = 0xffffffff;
const MAX_DIRECTORY_BYTES = 4 * 2 ** 20;

const uint64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

export function isZip(file: BinaryFile): boolean {
  return file.view(0, 4).getUint32(0, true) === LOCAL_HEADER;
}

function findDirectory(file: BinaryFile): ByteRange {
  const length = Math.min(file.size, 20 + 22 + 0xffff); // The locator, the end record and the longest comment.
  const tail = file.view(file.size - length, length);
  let at = length - 22;
  while (at >= 0 && tail.getUint32(at, true) !== END) at--;
  if (at < 0) throw new Error("its zip archive has no end, so it was probably cut short");
  if (at < 20 || tail.getUint32(at - 20, true) !== END64_LOCATOR) {
    return { start: tail.getUint32(at + 16, true), length: tail.getUint32(at + 12, true) };
  }
  const end = file.view(uint64(tail, at - 12), 56);
  return { start: uint64(end, 48), length: uint64(end, 40) };
}

/** The 64-bit values among a member's extra fields. */
function extensionOf(extra: DataView): number[] {
  for (let at = 0; at + 4 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    if (extra.getUint16(at, true) !== 1) continue;
    return Array.from(
      { length: extra.getUint16(at + 2, true) >> 3 },
      (_, i) => uint64(extra, at + 4 + 8 * i),
    );
  }
  return [];
}

/** Each member's bytes, by its path. */
export function listZip(file: BinaryFile): Map<string, ByteRange> {
  const { start, length } = findDirectory(file);
  if (length > MAX_DIRECTORY_BYTES) throw new Error(`its zip directory claims ${length} bytes`);
  const directory = file.view(start, length);
  const members = new Map<string, ByteRange>();
  for (let at = 0; at < length;) {
    if (directory.getUint32(at, true) !== MEMBER) throw new Error("its zip directory is malformed");
    if (directory.getUint16(at + 10, true) !== 0) {
      throw new Error("it is compressed, which PyTorch's files are not");
    }
    const [nameLength, extraLength, commentLength] = [28, 30, 32].map((i) =>
      directory.getUint16(at + i, true)
    );
    const name = new TextDecoder().decode(new Uint8Array(directory.buffer, at + 46, nameLength));
    const extension = extensionOf(new DataView(directory.buffer, at + 46 + nameLength, extraLength));
    const [size, , offset] = [24, 20, 42]
      .map((i) => directory.getUint32(at + i, true))
      .map((value) => value === EXTENDED ? extension.shift() ?? value : value);
    const local = file.view(offset, 30);
    if (local.getUint32(0, true) !== LOCAL_HEADER) throw new Error("its zip directory points at no member");
    members.set(name, {
      start: offset + 30 + local.getUint16(26, true) + local.getUint16(28, true),
      length: size,
    });
    at += 46 + nameLength + extraLength + commentLength;
  }
  return members;
}
