/** The seam to NVIDIA's libraries. Addresses and handles are plain numbers: they fit in 53 bits. */

export type Argument = number | ArrayBufferView;

/** A library's functions. Each returns a status, which is 0 for success. */
export type Functions<Name extends string> = Record<Name, (...values: Argument[]) => number>;

/** An address or a size, a buffer of ours, and the two kinds of integer. */
export const [ADDRESS, BUFFER, INT, UNSIGNED] = ["usize", "buffer", "i32", "u32"] as const;

/** Opens a shared library, or throws the loader's error. It stays open for the life of the process. */
export function openLibrary<Name extends string>(
  path: string,
  parameters: Record<Name, readonly Deno.NativeType[]>,
): Functions<Name> {
  const declared = Object.entries<readonly Deno.NativeType[]>(parameters)
    .map(([name, parameters]) => [name, { parameters, result: INT }]);
  return Deno.dlopen(path, Object.fromEntries(declared)).symbols as unknown as Functions<Name>;
}

/** The same functions, each throwing `failure`'s error unless it succeeds. */
export function checked<Name extends string>(
  functions: Functions<Name>,
  failure: (name: string, status: number) => Error,
): Functions<Name> {
  const entries = Object.entries<Functions<Name>[Name]>(functions).map(([name, call]) => [
    name,
    (...values: Argument[]): number => {
      const status = call(...values);
      if (status !== 0) throw failure(name, status);
      return status;
    },
  ]);
  return Object.fromEntries(entries);
}

/** The handle, size or non-negative integer that `call` writes through its pointer. */
export function written(call: (out: BigUint64Array) => void): number {
  const out = new BigUint64Array(1);
  call(out);
  return Number(out[0]);
}

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${text}\0`);
}

export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).split("\0")[0];
}

export function pointerTo(address: number): Deno.PointerObject {
  return Deno.UnsafePointer.create(BigInt(address))!;
}

/** The buffer must be kept alive for as long as its address is in use. */
export function addressOf(buffer: BufferSource): bigint {
  return Deno.UnsafePointer.value(Deno.UnsafePointer.of(buffer));
}

/** Writes an address as two 32-bit words, which is far quicker than through a bigint. */
export function setAddress(words: Int32Array, at: number, address: number): void {
  words[at] = address;
  words[at + 1] = address / 2 ** 32;
}

/** A C array of pointers. With `integers` after them, it is a struct of such members. */
export function addressList(addresses: ArrayLike<number>, integers: readonly number[] = []): Int32Array {
  const words = new Int32Array(2 * addresses.length + integers.length);
  words.set(integers, 2 * addresses.length);
  for (let i = 0; i < addresses.length; i++) setAddress(words, 2 * i, addresses[i]);
  return words;
}
