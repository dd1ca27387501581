/** The TensorFlow.js backend: tensors on the card, and launches that take them. Every entry has four bytes. */
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../../../support/errors.ts";
import type { Blas } from "./blas.ts";
import { addressList } from "./ffi.ts";
import type { Block } from "./pool.ts";
import type { Program } from "./program.ts";
import type { Queue } from "./queue.ts";

type Values = tf.backend_util.BackendValues;
type DataId = tf.TensorInfo["dataId"];

interface Storage {
  readonly block: Block;
  readonly size: number;
  readonly dtype: tf.DataType;
  /** Strings stay here. */
  strings?: Values;
  users: number;
}

/** A number, an address, a tensor, an array that is sent along, or a null pointer. */
export type LaunchArgument = number | tf.TensorInfo | Int32Array | Float32Array | null;

export class Gpu extends tf.KernelBackend {
  readonly #storage = new tf.DataStorage<Storage>(this, tf.engine());

  constructor(readonly queue: Queue, readonly blas: Blas, readonly program: Program) {
    super();
  }

  /** A tensor that is yet to be written. It belongs to the present `tf.tidy`, which frees it if the op fails. */
  output<T extends tf.Tensor = tf.Tensor2D>(shape: number[], dtype: tf.DataType = "float32"): T {
    const dataId = {};
    this.#allocate(dataId, shape, dtype, 1);
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype }, this) as T;
  }

  /** The same data in another shape. */
  view({ dataId, dtype }: tf.TensorInfo, shape: number[]): tf.Tensor {
    this.incRef(dataId);
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype }, this);
  }

  addressOf(x: tf.TensorInfo): number {
    return this.#storage.get(x.dataId).block.address;
  }

  /** Arrays are staged, so their addresses serve only the op in hand. */
  valueOfArgument(argument: LaunchArgument): number {
    if (typeof argument === "number") return argument;
    if (argument === null) return 0;
    return ArrayBuffer.isView(argument) ? this.queue.stage(argument) : this.addressOf(argument);
  }

  /** A C array of the arguments' addresses. With `integers` after them, it is a struct of such members. */
  pointers(members: readonly LaunchArgument[], integers?: readonly number[]): Int32Array {
    return addressList(members.map((member) => this.valueOfArgument(member)), integers);
  }

  /** Runs the kernel of this name in `kernels/` on so many jobs. */
  launch(name: string, jobs: number, ...parameters: LaunchArgument[]): void {
    const kernel = this.program.kernels.get(name);
    if (kernel?.isFloat.length !== parameters.length) {
      throw new Error(`There is no kernel ${name} with ${parameters.length} parameters.`);
    }
    if (jobs > 0) {
      this.queue.launch(
        kernel,
        jobs,
        parameters.map((parameter) => this.valueOfArgument(parameter)),
      );
    }
  }

  #allocate(dataId: DataId, shape: number[], dtype: tf.DataType, users: number): Storage {
    const size = tf.util.sizeFromShape(shape);
    const storage = { block: this.queue.pool.allocate(4 * size), size, dtype, users };
    this.#storage.set(dataId, storage);
    return storage;
  }

  override move(
    dataId: DataId,
    values: Values | null,
    shape: number[],
    dtype: tf.DataType,
    users: number,
  ): void {
    if (dtype === "complex64") throw new InputError("The cuda backend has no complex numbers.");
    const storage = this.#allocate(dataId, shape, dtype, users);
    if (!values) return;
    if (dtype === "string") {
      storage.strings = values;
      return;
    }
    const entries = dtype === "bool" ? new Float32Array(values as Uint8Array) : values as Float32Array;
    if (this.queue.canStage(entries)) this.launch("copy", storage.size, storage.block.address, entries);
    else this.queue.upload(storage.block.address, entries);
  }

  override write(values: Values, shape: number[], dtype: tf.DataType): DataId {
    const dataId = {};
    this.move(dataId, values, shape, dtype, 1);
    return dataId;
  }

  override readSync(dataId: DataId): Values {
    const { block, size, dtype, strings } = this.#storage.get(dataId);
    if (strings) return strings;
    const entries = dtype === "int32" ? new Int32Array(size) : new Float32Array(size);
    this.queue.read(entries, block.address);
    return dtype === "bool" ? new Uint8Array(entries) : entries;
  }

  override read(dataId: DataId): Promise<Values> {
    return Promise.try(() => this.readSync(dataId));
  }

  override incRef(dataId: DataId): void {
    this.#storage.get(dataId).users++;
  }

  override refCount(dataId: DataId): number {
    return this.#storage.has(dataId) ? this.#storage.get(dataId).users : 0;
  }

  override disposeData(dataId: DataId, force = false): boolean {
    if (!this.#storage.has(dataId)) return true;
    const storage = this.#storage.get(dataId);
    storage.users--;
    if (storage.users > 0 && !force) return false;
    this.queue.pool.release(storage.block);
    this.#storage.delete(dataId);
    return true;
  }

  override numDataIds(): number {
    return this.#storage.numDataIds();
  }

  override memory(): { unreliable: boolean } {
    return { unreliable: false };
  }

  /** For `tf.time` and `tf.profile`. */
  override time(work: () => void): Promise<tf.BackendTimingInfo> {
    this.queue.finish();
    const start = performance.now();
    work();
    this.queue.finish();
    return Promise.resolve({ kernelMs: performance.now() - start });
  }

  override floatPrecision(): 32 {
    return 32;
  }
}
