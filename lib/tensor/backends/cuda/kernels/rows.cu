// Kernels of ops/rows.ts, ops/activations.ts, ops/dropout.ts and ops/norm.ts: each works within a row.
#include "common.cuh"

KERNEL(thread, collect, float* y, const float* const* rows, int width) {
  THREAD_JOB(i);
  y[i] = rows[i / width][i % width];
}

// Row r of the table is the sum of rows[starts[r]] up to rows[starts[r + 1]], which the host has sorted.
KERNEL(thread, scatter, float* table, const float* const* rows, const int* starts, int width) {
  THREAD_JOB(i);
  float sum = 0;
  for (int k = starts[i / width]; k < starts[i / width + 1]; k++) sum += rows[k][i % width];
  table[i] = sum;
}

// tanh(a) ⊙ σ(b), for x = [a ; b].
KERNEL(thread, gated, float* y, const float* x, int width) {
  THREAD_JOB(i);
  const int a = i / width * width + i, b = a + width;
  y[i] = tanhf(x[a]) * sigmoid(x[b]);
}

KERNEL(thread, gatedGradient, float* dx, const float* x, const float* dy, int width) {
  THREAD_JOB(i);
  const int a = i / width * width + i, b = a + width;
  const float t = tanhf(x[a]), s = sigmoid(x[b]);
  dx[a] = dy[i] * s * (1 - t * t);
  dx[b] = dy[i] * s * t * (1 - s);
}

INLINE float normalBelow(float x) { return 0.5f * (1 + erff(x * 0.70710678f)); }

KERNEL(thread, gelu, float* y, const float* x) {
  THREAD_JOB(i);
  y[i] = x[i] * normalBelow(x[i]);
}

KERNEL(thread, geluGradient, float* dx, const float* x, const float* dy) {
  THREAD_JOB(i);
  const float density = 0.39894228f * expf(-0.5f * x[i] * x[i]);
  dx[i] = dy[i] * (normalBelow(x[i]) + x[i] * density);
}

KERNEL(thread, dropout, float* y, const float* x, const Drop* drop, int width) {
  THREAD_JOB(i);
  y[i] = x[i] * dropFactor(drop, i / width, i % width, width);
}

// LayerNorm(x + D branch), or LayerNorm(x) where the branch is null.
KERNEL(warp, addNorm, float* y, float* standard, float* scales, const float* x, const float* branch,
       const Drop* drop, const float* gain, const float* bias, int width, float epsilon) {
  WARP_JOB(row);
  const int first = row * width;
  float* z = standard + first;
  float sum = 0, squares = 0;
  BY_LANE(j, width) {
    z[j] = x[first + j] + (branch ? branch[first + j] * dropFactor(drop, row, j, width) : 0);
    sum += z[j];
  }
  const float mean = warpSum(sum) / width;
  BY_LANE(j, width) squares += (z[j] - mean) * (z[j] - mean);
  const float scale = 1 / sqrtf(warpSum(squares) / width + epsilon);
  if (isFirstLane()) scales[row] = scale;
  BY_LANE(j, width) {
    z[j] = (z[j] - mean) * scale;
    y[first + j] = z[j] * gain[j] + bias[j];
  }
}

KERNEL(warp, addNormGradient, float* dx, float* dBranch, const float* standard, const float* scales,
       const float* gain, const Drop* drop, const float* dy, int width) {
  WARP_JOB(row);
  const int first = row * width;
  const float* z = standard + first;
  float shift = 0, slope = 0;
  BY_LANE(j, width) {
    shift += dy[first + j] * gain[j];
    slope += dy[first + j] * gain[j] * z[j];
  }
  shift = warpSum(shift) / width;
  slope = warpSum(slope) / width;
  BY_LANE(j, width) {
    const float d = (dy[first + j] * gain[j] - shift - z[j] * slope) * scales[row];
    dx[first + j] = d;
    if (dBranch) dBranch[first + j] = d * dropFactor(drop, row, j, width);
  }
}

KERNEL(warp, normWeightGradients, float* dGain, float* dBias, const float* standard, const float* dy, int rows) {
  WARP_JOB(column);
  float gain = 0, bias = 0;
  BY_LANE(row, rows) {
    gain += dy[row * count + column] * standard[row * count + column];
    bias += dy[row * count + column];
  }
  gain = warpSum(gain);
  bias = warpSum(bias);
  if (!isFirstLane()) return;
  dGain[column] = gain;
  dBias[column] = bias;
}
