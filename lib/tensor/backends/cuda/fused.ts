/** The kernels in `kernels/`, as the table that the ops look in. */
import * as tf from "@tensorflow/tfjs";
import type { Drop, Kernels, Normalised, Update } from "../../kernels.ts";
import { filled, join, LONGEST_IN_ONE_STAGE, map, product, split, sumRows } from "./arrays.ts";
import { addressList } from "./ffi.ts";
import { attentionKernels } from "./fused_attention.ts";
import { gruKernels } from "./fused_gru.ts";
import type { Gpu } from "./gpu.ts";
import { dropWords, expect, groupedBy } from "./parameters.ts";

type Matrix = tf.Tensor2D;

function linearKernels(gpu: Gpu): Kernels["linear"] {
  return {
    value(x, weight, bias) {
      const [[m, k], [depth, n]] = [x.shape, weight.shape];
      expect(k === depth && k > 0, "a row of the weight for each column of the input");
      if (!bias || m === 0) return product(gpu, x, weight, false, false) as Matrix;
      expect(bias.size === n, "a bias for each column of the weight");
      const y = gpu.output([m, n]);
      gpu.blas.affine(
        { a: gpu.addressOf(x), b: gpu.addressOf(weight), c: gpu.addressOf(y), m, n, k },
        gpu.addressOf(bias),
      );
      return y;
    },
    inputGradient: (dy, weight) => product(gpu, dy, weight, false, true) as Matrix,
    weightGradient: (x, dy) => product(gpu, x, dy, true, false) as Matrix,
    biasGradient: (dy) => sumRows(gpu, dy),
  };
}

function elementKernels(gpu: Gpu): Pick<Kernels, "gated" | "gelu" | "dropout" | "masked"> {
  return {
    gated: {
      value(x) {
        const y = gpu.output([x.shape[0], x.shape[1] / 2]);
        gpu.launch("gated", y.size, y, x, y.shape[1]);
        return y;
      },
      gradient(x, dy) {
        const dx = gpu.output(x.shape);
        gpu.launch("gatedGradient", dy.size, dx, x, dy, dy.shape[1]);
        return dx;
      },
    },
    gelu: {
      value(x) {
        const y = gpu.output(x.shape);
        gpu.launch("gelu", y.size, y, x);
        return y;
      },
      gradient(x, dy) {
        const dx = gpu.output(x.shape);
        gpu.launch("geluGradient", dx.size, dx, x, dy);
        return dx;
      },
    },
    dropout(x, drop) {
      const y = gpu.output(x.shape);
      gpu.launch("dropout", y.size, y, x, dropWords(drop, x), x.shape[1]);
      return y;
    },
    masked: (x, mask) => map(gpu, "Multiply", [x, mask]),
  };
}

function rowKernels(gpu: Gpu): Pick<Kernels, "beside" | "collect"> {
  return {
    beside: {
      value(matrices) {
        const [rows] = matrices[0].shape;
        expect(matrices.every(({ shape }) => shape[0] === rows), "matrices of equal height");
        const widths = matrices.map(({ shape }) => shape[1]);
        return join(gpu, matrices, widths, 1, [rows, widths.reduce((a, b) => a + b)]) as Matrix;
      },
      gradient: (dy, columns) => split(gpu, dy, columns.map(({ count }) => count), 1) as Matrix[],
    },
    collect: {
      value(tables, sources, places) {
        const [, width] = tables[0].shape;
        const bases = tables.map((table) => gpu.addressOf(table));
        const rows = new Float64Array(places.length);
        for (let i = 0; i < places.length; i++) {
          const { shape } = tables[sources[i]];
          expect(places[i] >= 0 && places[i] < shape[0] && shape[1] === width, "rows within their tables");
          rows[i] = bases[sources[i]] + 4 * width * places[i];
        }
        const y = gpu.output([places.length, width]);
        gpu.launch("collect", y.size, y, addressList(rows), width);
        return y;
      },
      gradient(parts, places, height) {
        const [, width] = parts[0].shape;
        const rows = new Float64Array(places.length);
        let next = 0;
        for (const part of parts) {
          const base = gpu.addressOf(part);
          for (let row = 0; row < part.shape[0]; row++) rows[next++] = base + 4 * width * row;
        }
        const { members, starts } = groupedBy(places, height);
        const sorted = new Float64Array(members).map((i) => rows[i]);
        const table = gpu.output([height, width]);
        gpu.launch("scatter", table.size, table, addressList(sorted), starts, width);
        return table;
      },
    },
  };
}

function normKernels(gpu: Gpu): Pick<Kernels, "layerNorm" | "addNorm"> {
  function value(
    x: Matrix,
    branch: Matrix | null,
    drop: Drop | null,
    gain: tf.Tensor,
    bias: tf.Tensor,
    epsilon: number,
  ): Normalised {
    const [rows, width] = x.shape;
    expect(gain.size === width && bias.size === width, "a gain and a bias for each column");
    expect(!branch || branch.size === x.size, "a branch of the input's size");
    const [y, standard, scales] = [gpu.output(x.shape), gpu.output(x.shape), gpu.output([rows])];
    gpu.launch(
      "addNorm",
      rows,
      y,
      standard,
      scales,
      x,
      branch,
      dropWords(drop, x),
      gain,
      bias,
      width,
      epsilon,
    );
    return { y, standard, scales };
  }
  /** The gain's and the bias's. Both are column sums. */
  function weightGradients(standard: Matrix, dy: Matrix, shape: number[]): tf.Tensor[] {
    const [rows, width] = dy.shape;
    if (rows > LONGEST_IN_ONE_STAGE) {
      return tf.tidy(() => [map(gpu, "Multiply", [dy, standard]), dy].map((x) => sumRows(gpu, x, shape)));
    }
    const [dGain, dBias] = [gpu.output(shape), gpu.output(shape)];
    gpu.launch("normWeightGradients", width, dGain, dBias, standard, dy, rows);
    return [dGain, dBias];
  }
  function gradient(
    standard: Matrix,
    scales: tf.Tensor,
    gain: tf.Tensor,
    drop: Drop | null,
    dy: Matrix,
  ): tf.Tensor[] {
    const [rows, width] = dy.shape;
    const dx = gpu.output(dy.shape);
    const dBranch = drop && gpu.output(dy.shape);
    gpu.launch("addNormGradient", rows, dx, dBranch, standard, scales, gain, dropWords(drop, dy), dy, width);
    return [dx, dBranch ?? dx, ...weightGradients(standard, dy, gain.shape)];
  }
  return {
    addNorm: { value, gradient },
    layerNorm: {
      value: (x, gain, bias, epsilon) => value(x, null, null, gain, bias, epsilon),
      gradient: (standard, scales, gain, dy) => gradient(standard, scales, gain, null, dy).slice(1),
    },
  };
}

/** The words of an `Update` in kernels/weights.cu, and the entries that one block updates. */
const [UPDATE_WORDS, ENTRIES_PER_BLOCK] = [18, 2048];

function weightKernels(gpu: Gpu): Pick<Kernels, "adamTogether" | "countDigits"> {
  return {
    adamTogether(updates: readonly Update[]) {
      const words = new Int32Array(UPDATE_WORDS * updates.length);
      const floats = new Float32Array(words.buffer);
      let blocks = 0;
      updates.forEach(({ weight, mean, square, gradient, coefficients }, i) => {
        expect(gradient.size === weight.size, "a gradient of the weight's size");
        words.set(gpu.pointers([weight, mean, square, gradient]), UPDATE_WORDS * i);
        floats.set(coefficients, UPDATE_WORDS * i + 8);
        words.set([weight.size, blocks], UPDATE_WORDS * i + 16);
        blocks += Math.ceil(weight.size / ENTRIES_PER_BLOCK);
      });
      gpu.launch("adam", blocks, words, updates.length, ENTRIES_PER_BLOCK);
    },
    countDigits: (x, high) =>
      tf.tidy(() => {
        const counts = filled(gpu, [1 << 16], 0, "int32");
        gpu.launch("countDigits", x.size, counts, x, high ?? -1);
        return counts.dataSync();
      }),
  };
}

/** `adamTogether` stands for `adam`. Adapters and a GRU's single step run their portable ops. */
export function fusedKernels(gpu: Gpu): Omit<Kernels, "adam" | "adapted" | "gruStep"> {
  return {
    linear: linearKernels(gpu),
    ...elementKernels(gpu),
    ...rowKernels(gpu),
    ...normKernels(gpu),
    ...attentionKernels(gpu),
    gru: gruKernels(gpu),
    ...weightKernels(gpu),
  };
}
