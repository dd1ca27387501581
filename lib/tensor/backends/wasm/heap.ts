/** WebAssembly's heap, which holds every tensor of this backend. */
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import { DeviceError } from "../../../support/errors.ts";

/** WebAssembly's addresses have 32 bits. */
export const HEAP_BYTES = 2 ** 32;

/** What the widest vectors need. */
const ALIGNMENT = 64;

/** Emscripten's names for the heap's bytes and its allocator, which the package's types leave out. */
interface Heap {
  HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(offset: number): void;
}

export function heapOf(backend: BackendWasm): Heap {
  return backend.wasm as unknown as Heap;
}

function heapIsFull(bytes: number): DeviceError {
  const elsewhere = Deno.build.os === "windows"
    ? "run the kit in WSL 2, where native TensorFlow has no such limit"
    : "use native TensorFlow, which has no such limit: the command doctor says how to get it";
  return new DeviceError(
    `The model is too large for the WebAssembly backend, which holds at most 4 GB of tensors: there is no room for ` +
      `${Math.ceil(bytes / 1e6)} MB more. Lower --micro-batch-size, train through adapters ` +
      `(--set adapterRank=32), or ${elsewhere}.`,
  );
}

/**
 * Aligns each tensor for the fused kernels, and throws when the heap is full. By itself the backend takes the
 * address 0 of a failed allocation for a real one, and writes over its own memory.
 */
export function guardHeap(backend: BackendWasm): void {
  const wasm = heapOf(backend);
  // Each of the two replaces itself at its first call, which would undo what follows.
  wasm._free(wasm._malloc(1));
  const { _malloc: malloc, _free: free } = wasm;
  const starts = new Map<number, number>();
  wasm._malloc = (bytes: number): number => {
    const start = bytes + ALIGNMENT < HEAP_BYTES ? malloc(bytes + ALIGNMENT) >>> 0 : 0;
    if (start === 0) throw heapIsFull(bytes);
    const aligned = Math.ceil(start / ALIGNMENT) * ALIGNMENT;
    starts.set(aligned, start);
    return aligned;
  };
  wasm._free = (offset: number): void => {
    // A few of the backend's ops allocate inside WebAssembly, unaligned.
    free(starts.get(offset) ?? offset);
    starts.delete(offset);
  };
}
