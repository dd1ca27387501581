/** Whole-array operations on the card, from which both the plain ops and the fused ones are made. */
import * as tf from "@tensorflow/tfjs";
import { asPairs, spansOf } from "../../spans.ts";
import type { Gpu } from "./gpu.ts";
import { LANES } from "./program.ts";

type Info = tf.TensorInfo;
const sizeOf = tf.util.sizeFromShape;

/** How far apart neighbours are along each axis. */
export function stridesOf(shape: readonly number[]): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

/** x's strides as an operand of a result of this rank: 0 where it is broadcast. */
function broadcastStrides(x: Info, rank: number): number[] {
  const shape = [...Array(rank - x.shape.length).fill(1), ...x.shape];
  return stridesOf(shape).map((stride, axis) => shape[axis] === 1 ? 0 : stride);
}

/** The `Axis` list of kernels/plain.cu. */
function axesOf(shape: readonly number[], strides: readonly (readonly number[])[]): Int32Array {
  const axes = new Int32Array(4 * shape.length);
  shape.forEach((size, axis) => axes.set([size, ...strides.map((own) => own[axis])], 4 * axis));
  return axes;
}

export interface MapOptions {
  readonly dtype?: tf.DataType;
  readonly shape?: number[];
  readonly alpha?: number;
  readonly beta?: number;
}

/** One of kernels/plain.cu's `Map` functions of up to three operands, which are broadcast. */
export function map(gpu: Gpu, op: string, operands: readonly Info[], options: MapOptions = {}): tf.Tensor {
  const shape = options.shape ??
    operands.map((x) => x.shape).reduce(tf.backend_util.assertAndGetBroadcastShape);
  const y = gpu.output<tf.Tensor>(shape, options.dtype);
  const isAligned = operands.every((x) => sizeOf(x.shape) === y.size);
  const axes = isAligned ? null : axesOf(shape, operands.map((x) => broadcastStrides(x, shape.length)));
  const [a = null, b = null, c = null] = operands;
  const code = gpu.program.codes.get(`Map.${op}`)!;
  gpu.launch("map", y.size, y, a, b, c, axes, shape.length, code, options.alpha ?? 0, options.beta ?? 0);
  return y;
}

export function filled(gpu: Gpu, shape: number[], value: number, dtype: tf.DataType = "float32"): tf.Tensor {
  return map(gpu, "Fill", [], { shape, dtype, alpha: value });
}

/** The entries of x from `offset` on, at these strides along axes of these sizes, as a tensor of this shape. */
export function restrided(
  gpu: Gpu,
  x: Info,
  sizes: number[],
  strides: readonly number[],
  offset = 0,
  shape: number[] = sizes,
): tf.Tensor {
  const y = gpu.output<tf.Tensor>(shape, x.dtype);
  const first = gpu.addressOf(x) + 4 * offset;
  const copy = gpu.program.codes.get("Map.Copy")!;
  gpu.launch("map", y.size, y, first, null, null, axesOf(sizes, [strides]), sizes.length, copy, 0, 0);
  return y;
}

/** The longest axis that one warp reduces by itself. Up to here, a second launch would add more than it saves. */
export const LONGEST_IN_ONE_STAGE = 2048;

/**
 * Reduces x along the consecutive axes from `first` to `last`, into a tensor of this shape. A long axis is first
 * reduced to parts, a thread for each. Their number depends on the length alone, so a sum has one order on any card.
 */
export function reduce(
  gpu: Gpu,
  op: string,
  x: Info,
  first: number,
  last: number,
  shape: number[],
): tf.Tensor {
  const y = gpu.output<tf.Tensor>(shape, x.dtype);
  const length = sizeOf(x.shape.slice(first, last + 1));
  const inner = sizeOf(x.shape.slice(last + 1));
  const code = gpu.program.codes.get(`Reduce.${op}`)!;
  if (length <= LONGEST_IN_ONE_STAGE) {
    gpu.launch("reduce", y.size, y, x, length, inner, length, code);
    return y;
  }
  // A thread of either stage then reads about √(length / 32) numbers.
  const parts = LANES * Math.ceil(Math.sqrt(length / LANES));
  const partial = gpu.output([y.size * parts]);
  gpu.launch("reduceToParts", partial.size, partial, x, length, parts, inner, code);
  gpu.launch("reduce", y.size, y, partial, parts, inner, length, code);
  partial.dispose();
  return y;
}

export function sumRows(gpu: Gpu, x: Info, shape: number[] = [x.shape[1]]): tf.Tensor {
  return reduce(gpu, "Sum", x, 0, 0, shape);
}

/** Joins the parts, of these sizes along the axis, into this shape. A null part is all `padding`. */
export function join(
  gpu: Gpu,
  parts: readonly (Info | null)[],
  sizes: readonly number[],
  axis: number,
  shape: number[],
  padding = 0,
): tf.Tensor {
  const y = gpu.output<tf.Tensor>(shape, parts.find((part) => part !== null)!.dtype);
  const inner = sizeOf(shape.slice(axis + 1));
  const columns = asPairs(spansOf(sizes.map((size) => size * inner)));
  gpu.launch("join", y.size, y, gpu.pointers(parts), columns, shape[axis] * inner, padding);
  return y;
}

/** Splits x along the axis into parts of these sizes, which have these shapes. */
export function split(
  gpu: Gpu,
  x: Info,
  sizes: readonly number[],
  axis: number,
  shapes: number[][] = sizes.map((size) => x.shape.with(axis, size)),
): tf.Tensor[] {
  const parts = shapes.map((shape) => gpu.output<tf.Tensor>(shape, x.dtype));
  const inner = sizeOf(x.shape.slice(axis + 1));
  const columns = asPairs(spansOf(sizes.map((size) => size * inner)));
  gpu.launch("split", sizeOf(x.shape), x, gpu.pointers(parts), columns, x.shape[axis] * inner);
  return parts;
}

/** a·b, over the last two axes of each. Before those, the two have the same axes, or one of them has none. */
export function product(gpu: Gpu, a: Info, b: Info, transposeA: boolean, transposeB: boolean): tf.Tensor {
  const [m, k] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [depth, n] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  if (k !== depth) throw new Error(`A matrix product needs equal inner sizes, but has ${k} and ${depth}.`);
  const leading = (a.shape.length >= b.shape.length ? a : b).shape.slice(0, -2);
  const shape = [...leading, m, n];
  if (k === 0 || sizeOf(shape) === 0) return filled(gpu, shape, 0);

  const y = gpu.output<tf.Tensor>(shape);
  const batch = leading.length === 0 ? undefined : {
    count: sizeOf(leading),
    strideA: a.shape.length > 2 ? m * k : 0,
    strideB: b.shape.length > 2 ? k * n : 0,
  };
  const [aAt, bAt, c] = [gpu.addressOf(a), gpu.addressOf(b), gpu.addressOf(y)];
  gpu.blas.multiply({ a: aAt, b: bAt, c, m, n, k, transposeA, transposeB, batch });
  return y;
}
