/** TensorFlow.js's own ops on the card. One that is missing here, or that declines, goes through the processor. */
import * as tf from "@tensorflow/tfjs";
import { filled, join, map, product, reduce, restrided, split, stridesOf } from "./arrays.ts";
import type { Gpu } from "./gpu.ts";

type Info = tf.TensorInfo;

/** The ops' attributes, as TensorFlow.js names them. Each op has only its own. */
interface Attributes {
  alpha: number;
  axis: number;
  begin: number | number[];
  clipValueMax: number;
  clipValueMin: number;
  constantValue: number;
  dim: number;
  dims: number | number[];
  dtype: tf.DataType;
  keepDims: boolean;
  numOrSizeSplits: number | number[];
  paddings: [number, number][];
  perm: number[];
  reductionIndices: number | number[];
  reps: number[];
  shape: number[];
  size: number | number[];
  transposeA: boolean;
  transposeB: boolean;
  value: number;
}

/** It declines by returning null. */
export type PlainOp = (gpu: Gpu, inputs: Info[], attributes: Attributes) => tf.Tensor | tf.Tensor[] | null;

const { parseAxisParam, sizeFromShape } = tf.util;

/** An op that computes, which the card does only with floats and booleans. */
function onFloats(op: PlainOp): PlainOp {
  return (gpu, inputs, attributes) =>
    inputs.some((x) => x.dtype === "int32") ? null : op(gpu, inputs, attributes);
}

function elementwise(names: string, dtype: tf.DataType): Record<string, PlainOp> {
  const op = (name: string): PlainOp => onFloats((gpu, inputs) => map(gpu, name, inputs, { dtype }));
  return Object.fromEntries(names.split(" ").map((name) => [name, op(name)]));
}

/** Axes that are not neighbours are reduced in turn, from the last. */
function reduction(op: string): PlainOp {
  return onFloats((gpu, [x], { axis, reductionIndices, keepDims }) => {
    if (x.dtype === "bool" && (op === "Sum" || op === "Mean")) return null;
    const axes = parseAxisParam(axis ?? reductionIndices, x.shape).toSorted((a, b) => a - b);
    const shape = x.shape.flatMap((size, i) => !axes.includes(i) ? [size] : keepDims ? [1] : []);
    return tf.tidy(() => {
      let rest = x;
      while (axes.length > 1 && axes.at(-1)! - axes[0] >= axes.length) {
        const last = axes.pop()!;
        rest = reduce(gpu, op, rest, last, last, rest.shape.with(last, 1));
      }
      return axes.length === 0 ? gpu.view(x, shape) : reduce(gpu, op, rest, axes[0], axes.at(-1)!, shape);
    });
  });
}

const ARITHMETIC: Record<string, PlainOp> = {
  ...elementwise(
    "Neg Abs Sign Exp Log Log1p Sqrt Rsqrt Square Reciprocal Tanh Sigmoid Softplus Erf Relu",
    "float32",
  ),
  ...elementwise("Add Sub Multiply RealDiv Pow Maximum Minimum SquaredDifference", "float32"),
  ...elementwise("Equal NotEqual Greater GreaterEqual Less LessEqual LogicalNot", "bool"),
  LogicalAnd: (gpu, inputs) => map(gpu, "Minimum", inputs, { dtype: "bool" }),
  LogicalOr: (gpu, inputs) => map(gpu, "Maximum", inputs, { dtype: "bool" }),
  Select: onFloats((gpu, inputs) => map(gpu, "Select", inputs, { dtype: inputs[1].dtype })),
  LeakyRelu: onFloats((gpu, inputs, { alpha }) => map(gpu, "LeakyRelu", inputs, { alpha })),
  Step: onFloats((gpu, inputs, { alpha }) => map(gpu, "Step", inputs, { alpha })),
  ClipByValue: onFloats((gpu, inputs, { clipValueMin, clipValueMax }) =>
    map(gpu, "ClipByValue", inputs, { alpha: clipValueMin, beta: clipValueMax })
  ),
  Cast(gpu, [x], { dtype }) {
    if (x.dtype === dtype) return gpu.view(x, x.shape);
    if (x.dtype === "int32") return dtype === "float32" ? map(gpu, "ToFloat", [x]) : null;
    const op = { float32: "Copy", bool: "IsNonZero", int32: "ToInt" }[dtype as string];
    return op ? map(gpu, op, [x], { dtype }) : null;
  },
  AddN: onFloats((gpu, terms) => {
    const y = gpu.output(terms[0].shape);
    gpu.launch("addAll", y.size, y, gpu.pointers(terms), terms.length);
    return y;
  }),
  Sum: reduction("Sum"),
  Mean: reduction("Mean"),
  Max: reduction("Max"),
  Min: reduction("Min"),
  Any: reduction("Max"),
  All: reduction("Min"),
  Softmax: onFloats((gpu, [x]) => {
    const y = gpu.output(x.shape);
    gpu.launch("softmax", sizeFromShape(x.shape.slice(0, -1)), y, x, x.shape.at(-1)!);
    return y;
  }),
  BatchMatMul: onFloats((gpu, [a, b], { transposeA, transposeB }) => {
    const [first, second] = [a, b].map((x) => String(x.shape.slice(0, -2)));
    return first && second && first !== second ? null : product(gpu, a, b, transposeA, transposeB);
  }),
};

const CREATION: Record<string, PlainOp> = {
  Fill(gpu, _, { shape, value, dtype = "float32" }) {
    return dtype === "float32" && typeof value === "number" ? filled(gpu, shape, value) : null;
  },
  ZerosLike: (gpu, [x]) => filled(gpu, x.shape, 0, x.dtype),
  OnesLike: onFloats((gpu, [x]) => filled(gpu, x.shape, 1, x.dtype)),
};

const MOVEMENT: Record<string, PlainOp> = {
  Identity: (gpu, [x]) => gpu.view(x, x.shape),
  Reshape: (gpu, [x], { shape }) =>
    gpu.view(x, tf.util.inferFromImplicitShape(shape, sizeFromShape(x.shape))),
  ExpandDims: (gpu, [x], { dim }) =>
    gpu.view(x, x.shape.toSpliced(dim < 0 ? dim + x.shape.length + 1 : dim, 0, 1)),
  Concat(gpu, parts, attributes) {
    const [axis] = parseAxisParam(attributes.axis, parts[0].shape);
    const shapes = parts.map((part) => part.shape);
    tf.backend_util.assertParamsConsistent(shapes, axis);
    return join(
      gpu,
      parts,
      shapes.map((shape) => shape[axis]),
      axis,
      tf.backend_util.computeOutShape(shapes, axis),
    );
  },
  Pack(gpu, parts, attributes) {
    const [{ shape }] = parts;
    const axis = attributes.axis < 0 ? attributes.axis + shape.length + 1 : attributes.axis;
    for (const part of parts) tf.util.assertShapesMatch(shape, part.shape, "stack: ");
    return join(gpu, parts, parts.map(() => 1), axis, shape.toSpliced(axis, 0, parts.length));
  },
  SplitV(gpu, [x], attributes) {
    const [axis] = parseAxisParam(attributes.axis, x.shape);
    return split(gpu, x, tf.backend_util.prepareSplitSize(x, attributes.numOrSizeSplits, axis), axis);
  },
  Unpack(gpu, [x], attributes) {
    const [axis] = parseAxisParam(attributes.axis, x.shape);
    const sizes: number[] = Array(x.shape[axis]).fill(1);
    return split(gpu, x, sizes, axis, sizes.map(() => x.shape.toSpliced(axis, 1)));
  },
  PadV2: onFloats((gpu, [x], { paddings, constantValue }) =>
    tf.tidy(() =>
      paddings.reduce((y: tf.Tensor, [before, after], axis) => {
        if (before + after === 0) return y;
        const shape = y.shape.with(axis, before + y.shape[axis] + after);
        return join(gpu, [null, y, null], [before, y.shape[axis], after], axis, shape, constantValue);
      }, gpu.view(x, x.shape))
    )
  ),
  Slice(gpu, [x], { begin, size }) {
    const [from, shape] = tf.slice_util.parseSliceParams(x, begin, size);
    tf.slice_util.assertParamsValid(x, from, shape);
    const strides = stridesOf(x.shape);
    return restrided(
      gpu,
      x,
      shape,
      strides,
      from.reduce((offset, at, axis) => offset + at * strides[axis], 0),
    );
  },
  Transpose(gpu, [x], { perm }) {
    const strides = stridesOf(x.shape);
    return restrided(gpu, x, perm.map((axis) => x.shape[axis]), perm.map((axis) => strides[axis]));
  },
  Tile(gpu, [x], { reps }) {
    const sizes = x.shape.flatMap((size, axis) => [reps[axis], size]);
    const strides = stridesOf(x.shape).flatMap((stride) => [0, stride]);
    return restrided(gpu, x, sizes, strides, 0, x.shape.map((size, axis) => size * reps[axis]));
  },
  Reverse(gpu, [x], { dims }) {
    const axes = parseAxisParam(dims, x.shape);
    const strides = stridesOf(x.shape);
    const last = axes.reduce((offset, axis) => offset + (x.shape[axis] - 1) * strides[axis], 0);
    return restrided(
      gpu,
      x,
      x.shape,
      strides.map((stride, axis) => axes.includes(axis) ? -stride : stride),
      last,
    );
  },
};

export const PLAIN_OPS: Readonly<Record<string, PlainOp | undefined>> = {
  ...ARITHMETIC,
  ...CREATION,
  ...MOVEMENT,
};
