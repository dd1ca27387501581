// Kernels of ops/additive.ts. Query n reads the keys in spans[n], and its scores are row n of [queries, length].
// Key k is read by the queries readers[starts[k]] up to readers[starts[k + 1]].
#include "common.cuh"

KERNEL(warp, additiveScores, float* scores, const float* queries, const float* keys, const float* v,
       const Span* spans, int width, int length) {
  WARP_JOB(i);
  const int n = i / length, j = i % length;
  const Span span = spans[n];
  float sum = 0;
  if (j < span.count) {
    BY_LANE(c, width) sum += v[c] * tanhf(queries[n * width + c] + keys[(span.start + j) * width + c]);
  }
  sum = warpSum(sum);
  if (isFirstLane()) scores[i] = j < span.count ? sum : IMPOSSIBLE;
}

// A thread for each entry of the queries, then for each of the keys. dV is the sum of the rows of `dvShares`.
KERNEL(thread, additiveScoresGradient, float* dQueries, float* dKeys, float* dvShares, const float* queries,
       const float* keys, const float* v, const float* dScores, const Span* spans, const int* readers,
       const int* starts, int queryCount, int width, int length) {
  THREAD_JOB(i);
  const int row = i / width, c = i % width;
  float sum = 0;
  if (row < queryCount) {
    float share = 0;
    for (int j = 0; j < spans[row].count; j++) {
      const float t = tanhf(queries[i] + keys[(spans[row].start + j) * width + c]);
      sum += dScores[row * length + j] * (1 - t * t);
      share += dScores[row * length + j] * t;
    }
    dQueries[i] = sum * v[c];
    dvShares[i] = share;
  } else {
    const int key = row - queryCount;
    for (int k = starts[key]; k < starts[key + 1]; k++) {
      const int n = readers[k];
      const float t = tanhf(queries[n * width + c] + keys[key * width + c]);
      sum += dScores[n * length + key - spans[n].start] * (1 - t * t);
    }
    dKeys[key * width + c] = sum * v[c];
  }
}

KERNEL(block, attend, float* y, float* weights, const float* scores, const float* values, const Span* spans,
       int width, int length) {
  BLOCK_JOB(n);
  const Span span = spans[n];
  float* p = weights + n * length;
  if (threadIdx.x < LANES) warpSoftmax(p, scores + n * length, span.count);
  __syncthreads();
  BY_THREAD(c, width) {
    float sum = 0;
    for (int j = 0; j < span.count; j++) sum += p[j] * values[(span.start + j) * width + c];
    y[n * width + c] = sum;
  }
}

// A block for each query's scores, then for each row of the values.
KERNEL(block, attendGradient, float* dScores, float* dValues, const float* weights, const float* values,
       const float* dy, const Span* spans, const int* readers, const int* starts, int queryCount, int width,
       int length) {
  BLOCK_JOB(row);
  if (row < queryCount) {
    const Span span = spans[row];
    const float* p = weights + row * length;
    float* ds = dScores + row * length;
    BY_WARP(j, span.count) {
      const float dp = warpDot(dy + row * width, values + (span.start + j) * width, width);
      if (isFirstLane()) ds[j] = dp;
    }
    __syncthreads();
    if (threadIdx.x >= LANES) return;
    const float expected = warpDot(ds, p, span.count);
    BY_LANE(j, length) ds[j] = j < span.count ? p[j] * (ds[j] - expected) : 0;
  } else {
    const int key = row - queryCount;
    BY_THREAD(c, width) {
      float sum = 0;
      for (int k = starts[key]; k < starts[key + 1]; k++) {
        const int n = readers[k];
        sum += weights[n * length + key - spans[n].start] * dy[n * width + c];
      }
      dValues[key * width + c] = sum;
    }
  }
}
