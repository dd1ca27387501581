// Kernels of ops/gru.ts. A narrow GRU runs in one launch, with a block for each sequence. A wide one, whose weight
// a block would take too long to read, has a launch for each step and leaves the products to cuBLAS.
#include "common.cuh"

// The rows of `gates` are [r ; z ; n ; W_n h + b_n]. `state` and `projected` have a row for each sequence.
struct Gru {
  float *states, *gates, *state, *projected;
  const float *inputs, *weight, *bias;
  const Span* spans;
  int width, reversed;
};

// `dProjected` and `previous` have a row for each token, for the weight's gradient. `dState` and `dStep`, which is
// one step's rows of dProjected, have a row for each sequence.
struct GruGradient {
  float *dInputs, *dProjected, *previous, *dState, *dStep;
  const float *states, *gates, *weight, *dy;
  const Span* spans;
  int width, reversed;
};

INLINE int rowAt(Span span, int step, bool reversed) {
  return span.start + (reversed ? span.count - 1 - step : step);
}

// Column c of sequence s. After the first step, `projected` must hold state·W.
INLINE void cell(const Gru& g, int s, int step, int c) {
  const int d = g.width, row = rowAt(g.spans[s], step, g.reversed);
  const float* x = g.inputs + row * 3 * d + c;
  float h[3];
  for (int k = 0; k < 3; k++) h[k] = g.bias[k * d + c] + (step > 0 ? g.projected[(3 * s + k) * d + c] : 0);
  const float r = sigmoid(x[0] + h[0]);
  const float z = sigmoid(x[d] + h[1]);
  const float n = tanhf(x[2 * d] + r * h[2]);
  const float before = step > 0 ? g.state[s * d + c] : 0;
  g.states[row * d + c] = g.state[s * d + c] = n + z * (before - n);
  if (!g.gates) return;
  float* gates = g.gates + row * 4 * d + c;
  gates[0] = r;
  gates[d] = z;
  gates[2 * d] = n;
  gates[3 * d] = h[2];
}

// Before a sequence's last step, `dState` must hold the later step's gradient, with dStep·Wᵀ added to it.
INLINE void cellGradient(const GruGradient& g, int s, int step, int c) {
  const Span span = g.spans[s];
  const int d = g.width, row = rowAt(span, step, g.reversed);
  const float* gates = g.gates + row * 4 * d + c;
  const float r = gates[0], z = gates[d], n = gates[2 * d], candidate = gates[3 * d];
  const float before = step > 0 ? g.states[rowAt(span, step - 1, g.reversed) * d + c] : 0;
  const float dh = g.dy[row * d + c] + (step < span.count - 1 ? g.dState[s * d + c] : 0);
  const float dn = dh * (1 - z) * (1 - n * n);
  const float dx[3] = {dn * candidate * r * (1 - r), dh * (before - n) * z * (1 - z), dn};
  for (int k = 0; k < 3; k++) {
    g.dInputs[(3 * row + k) * d + c] = dx[k];
    g.dProjected[(3 * row + k) * d + c] = g.dStep[(3 * s + k) * d + c] = k < 2 ? dx[k] : dn * r;
  }
  g.previous[row * d + c] = before;
  g.dState[s * d + c] = dh * z;
}

KERNEL(block, gru, const Gru* layer) {
  BLOCK_JOB(s);
  const Gru g = *layer;
  const int d = g.width, steps = g.spans[s].count;
  for (int step = 0; step < steps; step++) {
    BY_THREAD(column, step > 0 ? 3 * d : 0) {
      float sum = 0;
      for (int k = 0; k < d; k++) sum += g.state[s * d + k] * g.weight[k * 3 * d + column];
      g.projected[s * 3 * d + column] = sum;
    }
    __syncthreads();
    BY_THREAD(c, d) cell(g, s, step, c);
    __syncthreads();
  }
}

KERNEL(block, gruGradient, const GruGradient* layer) {
  BLOCK_JOB(s);
  const GruGradient g = *layer;
  const int d = g.width;
  for (int step = g.spans[s].count - 1; step >= 0; step--) {
    BY_THREAD(c, d) cellGradient(g, s, step, c);
    __syncthreads();
    BY_WARP(c, step > 0 ? d : 0) {
      const float sum = warpDot(g.dStep + s * 3 * d, g.weight + c * 3 * d, 3 * d);
      if (isFirstLane()) g.dState[s * d + c] += sum;
    }
    __syncthreads();
  }
}

// In these two, cuBLAS also multiplies the rows of sequences that are not running. No result reads those rows.
KERNEL(thread, gruStep, const Gru* layer, int step) {
  THREAD_JOB(i);
  const int s = i / layer->width;
  if (step < layer->spans[s].count) cell(*layer, s, step, i % layer->width);
}

KERNEL(thread, gruStepGradient, const GruGradient* layer, int step) {
  THREAD_JOB(i);
  const int s = i / layer->width;
  if (step < layer->spans[s].count) cellGradient(*layer, s, step, i % layer->width);
}
