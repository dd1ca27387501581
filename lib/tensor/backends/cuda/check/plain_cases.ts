/** Each of the card's plain ops on small inputs, by TensorFlow.js's name for it. */
import * as tf from "@tensorflow/tfjs";
import type { Case } from "../../../ops/cases.ts";
import { unrecorded } from "../../../tape.ts";

const MATRIX = [5, 67];
const CUBE = [3, 4, 35];

const positive = (x: tf.Tensor): tf.Tensor => x.square().add(0.5);
const unary = (op: (x: tf.Tensor) => tf.Tensor): Case => [[MATRIX], op];
const onCube = (op: (x: tf.Tensor) => tf.Tensor): Case => [[CUBE], op];
/** Each operand is broadcast along an axis. */
const binary = (op: (a: tf.Tensor, b: tf.Tensor) => tf.Tensor): Case => [[[3, 1, 35], [4, 35]], op];
/** An op that has no gradient, on whole numbers, so that some are equal. */
const test = (op: (a: tf.Tensor, b: tf.Tensor) => tf.Tensor): Case =>
  binary((a, b) => a.mul(unrecorded(() => op(a.sign(), b.sign()).toFloat())));

export const PLAIN_CASES: Readonly<Record<string, Case>> = {
  Neg: unary(tf.neg),
  Abs: unary(tf.abs),
  Sign: unary(tf.sign),
  Exp: unary(tf.exp),
  Log: unary((x) => positive(x).log()),
  Log1p: unary((x) => positive(x).log1p()),
  Sqrt: unary((x) => positive(x).sqrt()),
  Rsqrt: unary((x) => positive(x).rsqrt()),
  Square: unary(tf.square),
  Reciprocal: unary((x) => positive(x).reciprocal()),
  Tanh: unary(tf.tanh),
  Sigmoid: unary(tf.sigmoid),
  Softplus: unary(tf.softplus),
  Erf: unary(tf.erf),
  Relu: unary(tf.relu),
  LeakyRelu: unary((x) => x.leakyRelu(0.1)),
  Step: unary((x) => x.step(0.25)),
  ClipByValue: unary((x) => x.clipByValue(-0.3, 0.4)),
  Cast: unary((x) => x.mul(unrecorded(() => x.mul(5).toInt().toFloat().add(x.relu().toBool().toFloat())))),
  Add: binary(tf.add),
  Sub: binary(tf.sub),
  Multiply: binary(tf.mul),
  RealDiv: binary((a, b) => a.div(positive(b))),
  Pow: binary((a, b) => positive(a).pow(b)),
  Maximum: binary(tf.maximum),
  Minimum: binary(tf.minimum),
  SquaredDifference: [[MATRIX, MATRIX], tf.squaredDifference],
  Equal: test(tf.equal),
  NotEqual: test(tf.notEqual),
  Greater: test(tf.greater),
  GreaterEqual: test(tf.greaterEqual),
  Less: test(tf.less),
  LessEqual: test(tf.lessEqual),
  LogicalNot: test((a, b) => a.less(b).logicalNot()),
  LogicalAnd: test((a, b) => a.less(0).logicalAnd(b.less(0))),
  LogicalOr: test((a, b) => a.less(0).logicalOr(b.less(0))),
  Any: test((a, b) => a.less(b).any(0)),
  All: test((a, b) => a.lessEqual(b).all(0)),
  Select: [[MATRIX, MATRIX], (a, b) => tf.where(a.greater(0), a, b)],
  AddN: [[MATRIX, MATRIX, MATRIX], (...terms) => tf.addN(terms)],
  Sum: onCube((x) => x.sum([0, 2], true)),
  Mean: onCube((x) => x.mean(1)),
  Max: onCube((x) => x.max(-1)),
  Min: onCube((x) => x.min([0, 1])),
  Softmax: onCube(tf.softmax),
  BatchMatMul: [[CUBE, [3, 6, 35]], (a, b) => tf.matMul(a, b, false, true)],
  Fill: unary((x) => x.mul(tf.fill(MATRIX, 1.5))),
  ZerosLike: unary((x) => x.add(tf.zerosLike(x))),
  OnesLike: unary((x) => x.add(tf.onesLike(x))),
  Identity: unary(tf.clone),
  Reshape: onCube((x) => x.reshape([-1, 7])),
  ExpandDims: unary((x) => x.expandDims(-1).mul(tf.tensor1d([1, 2]))),
  Concat: [[CUBE, [3, 2, 35]], (a, b) => tf.concat([a, b], 1)],
  Pack: [[MATRIX, MATRIX], (a, b) => tf.stack([a, b], 1)],
  SplitV: onCube((x) => tf.split(x, [30, 5], 2).reduce((a, b) => tf.concat([b, a], 2))),
  Unpack: onCube((x) => tf.addN(tf.unstack(x, 1).map((part, i) => part.mul(i)))),
  PadV2: unary((x) => x.pad([[1, 0], [2, 3]], 0.5)),
  Slice: onCube((x) => x.slice([1, 0, 3], [2, 3, 30])),
  Transpose: onCube((x) => x.transpose([2, 0, 1])),
  Tile: unary((x) => x.tile([2, 3])),
  Reverse: onCube((x) => x.reverse([0, 2])),
};
