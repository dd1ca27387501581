/** Makes the WebAssembly backend a host of the fused CPU kernels: they run natively, on the tensors in its heap. */
import * as tf from "@tensorflow/tfjs";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import type { Input, KernelLibrary, Run } from "../cpu/library.ts";
import { HEAP_BYTES, heapOf } from "./heap.ts";

/** A `Kernel` of cpu/kernels/host.h. */
interface Kernel {
  pointer: Deno.PointerObject;
  types: tf.DataType[];
  changesInputs: boolean;
}

type Operand = tf.Tensor | Int32Array | Float32Array;

const TYPES: Record<string, tf.DataType> = { f: "float32", F: "float32", i: "int32", b: "bool" };
const ALLOCATE = { parameters: ["pointer", "i32", "i32", "i32", "i32"], result: "usize" } as const;
const PAGE_BYTES = 4096n;

const addressOf = (array: Uint8Array | Int32Array | Float32Array): bigint =>
  Deno.UnsafePointer.value(Deno.UnsafePointer.of(array as BufferSource));

function listKernels({ symbols }: KernelLibrary): Map<string, Kernel> {
  const kernels = new Map<string, Kernel>();
  for (let pointer; (pointer = symbols.scr_kernel(kernels.size));) {
    const fields = new Deno.UnsafePointerView(pointer);
    const [name, letters] = [0, 8].map((at) => Deno.UnsafePointerView.getCString(fields.getPointer(at)!));
    const types = [...letters].map((letter) => TYPES[letter]);
    kernels.set(name, { pointer, types, changesInputs: fields.getInt32(16) === 0 });
  }
  return kernels;
}

/** The heap grew by moving, which engines seldom do, so the addresses that a kernel was given are stale. */
class HeapMoved extends Error {}

export class HeapHost {
  readonly #kernels: Map<string, Kernel>;
  #heap?: Uint8Array;
  #heapAddress = 0n;
  /** The call in progress. `fault` is what stopped an allocation, since nothing can be thrown through C++. */
  #call!: { operands: Operand[]; outputs: tf.Tensor2D[]; fault?: unknown };

  readonly #allocate = new Deno.UnsafeCallback(ALLOCATE, (_, like, rank, rows, width) => {
    const call = this.#call, before = this.#heapAddress;
    try {
      const shape = like >= 0
        ? (call.operands[like] as tf.Tensor).shape
        : rank === 1
        ? [width]
        : [rows, width];
      const output = tf.engine().makeTensorFromTensorInfo(this.backend.makeOutput(shape, "float32"));
      call.outputs.push(output as tf.Tensor2D);
      if (this.#base() !== before) throw new HeapMoved();
      return before + BigInt(this.backend.getMemoryOffset(output.dataId));
    } catch (error) {
      call.fault = error;
      return 0n;
    }
  });

  constructor(private readonly backend: BackendWasm, private readonly library: KernelLibrary) {
    this.#kernels = listKernels(library);
  }

  readonly run: Run = (name, inputs) => {
    const kernel = this.#kernels.get(name)!, operands = inputs.flat() as Operand[];
    const matrices = this.#asMatrices(name, kernel, operands);
    const call = this.#call = { operands, outputs: [], fault: undefined as unknown };
    const failure = this.library.symbols.scr_run(
      kernel.pointer,
      matrices,
      operands.length,
      this.#allocate.pointer,
      null,
    );
    if (failure) {
      tf.dispose(call.outputs);
      if (call.fault instanceof HeapMoved) return this.run(name, inputs);
      throw call.fault ?? new Error(`${name}: ${Deno.UnsafePointerView.getCString(failure)}`);
    }
    if (kernel.changesInputs) { for (const input of inputs) this.#announceChange(input); }
    return call.outputs;
  };

  /** Where the heap starts in this process's memory. */
  #base(): bigint {
    const heap = heapOf(this.backend).HEAPU8;
    if (heap === this.#heap) return this.#heapAddress;
    const address = addressOf(heap.subarray(0, 1));
    if (address !== this.#heapAddress) {
      this.library.symbols.scr_prefer_huge_pages(address - address % PAGE_BYTES, BigInt(HEAP_BYTES));
    }
    this.#heap = heap;
    return this.#heapAddress = address;
  }

  /** Each operand as a `Matrix` of host.h: its address, rows and width. */
  #asMatrices(name: string, { types }: Kernel, operands: readonly Operand[]): BigUint64Array<ArrayBuffer> {
    // A tensor from another backend moves into the heap here, so the heap's address is read afterwards.
    const offsets = operands.map((x) => ArrayBuffer.isView(x) ? 0 : this.backend.getMemoryOffset(x.dataId));
    const base = this.#base(), matrices = new BigUint64Array(3 * operands.length);
    operands.forEach((x, i) => {
      const isPlain = ArrayBuffer.isView(x), type = types[i] ?? "float32";
      if (!isPlain && x.dtype !== type) {
        throw new TypeError(`${name}: Expected input ${i} to be ${type}, but it is ${x.dtype}.`);
      }
      const shape = isPlain ? [x.length] : x.shape;
      matrices[3 * i] = isPlain ? addressOf(x) : base + BigInt(offsets[i]);
      matrices[3 * i + 1] = BigInt(tf.util.sizeFromShape(shape.slice(0, -1)));
      matrices[3 * i + 2] = BigInt(shape.at(-1) ?? 1);
    });
    return matrices;
  }

  /** `tf.matMul` keeps a packed copy of its right-hand side until that is disposed, and would go on using it. */
  #announceChange(input: Input): void {
    if (!(input instanceof tf.Tensor)) return;
    const { id, memoryOffset } = this.backend.dataIdMap.get(input.dataId), { tfjs } = this.backend.wasm;
    tfjs.disposeData(id);
    tfjs.registerTensor(id, input.size, memoryOffset);
  }
}
