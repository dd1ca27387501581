/** Compares each kernel on the card with its portable definition on the processor. */
import * as tf from "@tensorflow/tfjs";
import { Adam } from "../../../adam.ts";
import type { Card } from "../../../backend.ts";
import { type Case, opCases, resultsOf } from "../../../ops/cases.ts";
import { orderStatistic } from "../../../order.ts";
import { disposeAll, type Tensors } from "../../../tensors.ts";
import { randomTensor } from "../../../testing.ts";
import { LONGEST_IN_ONE_STAGE } from "../arrays.ts";
import { WIDEST_IN_ONE_LAUNCH } from "../fused_gru.ts";
import type { Gpu } from "../gpu.ts";
import { processorBackend } from "../register.ts";
import { PLAIN_CASES } from "./plain_cases.ts";

type Results = ArrayLike<number>[];
type Trial = () => Results | Promise<Results>;

export interface Comparison {
  readonly name: string;
  /** The largest difference, as a share of its result's largest number, or of 1 if that is more. */
  readonly error: number;
  readonly agrees: boolean;
}

/** TF32 keeps ten bits of each factor. */
const TOLERANCE = { float32: 1e-4, tf32: 1e-2 };

function twoAdamSteps(): Results {
  const weights: Tensors = new Map([[70, 61], [3]].map((shape, i) => [`${i}`, randomTensor(shape, i)]));
  const adam = new Adam(weights, { optimizer: "adamw", weightDecay: 0.1 });
  for (const step of [0, 1]) {
    adam.step((update) => {
      for (const [name, { shape }] of weights) {
        tf.tidy(() => update(name, randomTensor(shape, `step ${step}`), 0.1));
      }
    });
  }
  const results = [weights, adam.means, adam.squares].flatMap((group) =>
    [...group.values()].map((x) => x.dataSync())
  );
  adam.dispose();
  disposeAll(weights);
  return results;
}

async function someOrderStatistics(): Promise<Results> {
  const tensors = [randomTensor([40, 25], 1), randomTensor([9], 2)];
  const found = [await orderStatistic(tensors, 0), await orderStatistic(tensors, 700)];
  tf.dispose(tensors);
  return [found];
}

function trialsOf(cases: Readonly<Record<string, Case>>, suffix = ""): [string, Trial][] {
  return Object.entries(cases).map(([name, chosen]) => [name + suffix, () => resultsOf(chosen)]);
}

/** A width and lengths at which a warp's loops run more than once, and end part of the way through. */
function fusedTrials(isThorough: boolean): [string, Trial][] {
  const wide = opCases(WIDEST_IN_ONE_LAUNCH + 8, [3, 1, 2]);
  return [
    ...trialsOf(opCases(37, [5, 34, 1])),
    ...trialsOf({ "gru": wide["gru"], "gru, reversed": wide["gru, reversed"] }, ", wide"),
    ...trialsOf({ selfAttention: wide["selfAttention"] }, ", four entries to a load"),
    ...isThorough ? trialsOf(opCases(1, [1]), ", smallest") : [],
    ...isThorough ? trialsOf(opCases(160, [48, 70, 9, 33]), ", large") : [],
    ...isThorough ? trialsOf(opCases(320, [12, 7]), ", wider than a block") : [],
    ["adamTogether", twoAdamSteps],
    ["countDigits", someOrderStatistics],
  ];
}

/** Reductions that take two stages: of a whole tensor, along each axis, and within gradients. */
function longTrials(): [string, Trial][] {
  const length = LONGEST_IN_ONE_STAGE + 37;
  const { linear, layerNorm } = opCases(1, [length]);
  return trialsOf({
    Sum: [[[length, 3]], (x) => x.square().sum()],
    Mean: [[[2, length, 3]], (x) => x.square().mean(1)],
    Max: [[[2, length]], (x) => x.max(1)],
    Min: [[[length, 2]], (x) => x.min(0)],
    linear,
    layerNorm,
  }, ", over a long axis");
}

function errorOf(found: Results, expected: Results): number {
  let error = 0;
  expected.forEach((numbers, i) => {
    if (found[i].length !== numbers.length) error = Infinity;
    const scale = Array.from(numbers).reduce((most, x) => Math.max(most, Math.abs(x)), 1);
    for (let k = 0; k < numbers.length; k++) {
      error = Math.max(error, Math.abs(found[i][k] - numbers[k]) / scale);
    }
  });
  return error;
}

async function compare(trials: readonly [string, Trial][], tolerance: number): Promise<Comparison[]> {
  processorBackend();
  const comparisons: Comparison[] = [];
  for (const [name, trial] of trials) {
    await tf.setBackend("cpu");
    const expected = await Promise.try(trial).finally(() => tf.setBackend("cuda"));
    const error = errorOf(await trial(), expected);
    comparisons.push({ name, error, agrees: error <= tolerance });
  }
  return comparisons;
}

/** All the kernels in float32, and then the products at the precision in use. Thorough, it adds more sizes. */
export async function compareKernels(
  gpu: Gpu,
  precision: Card["precision"],
  isThorough = false,
): Promise<Comparison[]> {
  gpu.blas.setPrecision("float32");
  const trials = [...trialsOf(PLAIN_CASES), ...longTrials(), ...fusedTrials(isThorough)];
  const exact = await compare(trials, TOLERANCE.float32);
  gpu.blas.setPrecision(precision);
  if (precision === "float32") return exact;
  const { linear } = opCases(64, [40, 24]);
  const products = trialsOf({ linear, BatchMatMul: PLAIN_CASES.BatchMatMul }, ` in ${precision}`);
  return [...exact, ...await compare(products, TOLERANCE[precision])];
}
