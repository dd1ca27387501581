// What all the kernels share. NVRTC compiles these files for the card, and the tests' stand-in driver compiles
// them unchanged for the processor. Every output has one writer and every sum one order, so a result never
// depends on how the card schedules its threads.
#pragma once

// A kernel does `count` jobs, each with one thread, one warp or one block. ../program.ts reads these
// declarations for the kernel's name, its kind of job and the types of its parameters.
#ifndef KERNEL
#define KERNEL(job, name, ...) extern "C" __global__ void name(int count, __VA_ARGS__)
#endif
#define INLINE static __device__ __forceinline__

constexpr int BLOCK = 256, LANES = 32, WARPS = BLOCK / LANES;
constexpr float IMPOSSIBLE = -1e9f;

// Each names this job's number, and returns if there is no such job.
#define THREAD_JOB(i) const int i = blockIdx.x * BLOCK + threadIdx.x; if (i >= count) return
#define WARP_JOB(i) const int i = blockIdx.x * WARPS + threadIdx.x / LANES; if (i >= count) return
#define BLOCK_JOB(i) const int i = blockIdx.x

// Loops that a warp's lanes, a block's warps or a block's threads share.
#define BY_LANE(j, end) for (int j = threadIdx.x % LANES; j < (end); j += LANES)
#define BY_WARP(j, end) for (int j = threadIdx.x / LANES; j < (end); j += WARPS)
#define BY_THREAD(j, end) for (int j = threadIdx.x; j < (end); j += BLOCK)

struct Span { int start, count; };

INLINE bool isFirstLane() { return threadIdx.x % LANES == 0; }
INLINE float infinity() { return __int_as_float(0x7f800000); }
INLINE float sigmoid(float x) { return 1 / (1 + expf(-x)); }

// Unlike fmaxf and fminf, these pass NaN on, so that a run that diverges is seen to.
INLINE float larger(float a, float b) { return a > b || a != a ? a : b; }
INLINE float smaller(float a, float b) { return a < b || a != a ? a : b; }

INLINE float warpSum(float x) {
  for (int offset = LANES / 2; offset > 0; offset /= 2) x += __shfl_xor_sync(~0u, x, offset);
  return x;
}

INLINE float warpMax(float x) {
  for (int offset = LANES / 2; offset > 0; offset /= 2) x = larger(x, __shfl_xor_sync(~0u, x, offset));
  return x;
}

INLINE float warpDot(const float* a, const float* b, int length) {
  float sum = 0;
  BY_LANE(j, length) sum += a[j] * b[j];
  return warpSum(sum);
}

// A lane writes only the entries that it read, so p may be the scores themselves.
INLINE void warpSoftmax(float* p, const float* scores, int length) {
  float most = -infinity(), sum = 0;
  BY_LANE(j, length) most = larger(most, scores[j]);
  most = warpMax(most);
  BY_LANE(j, length) sum += expf(scores[j] - most);
  sum = warpSum(sum);
  BY_LANE(j, length) p[j] = expf(scores[j] - most) / sum;
}

// Dropout's mask. Each row's key follows it in memory.
struct Drop { unsigned stream[4]; float rate; };

// Whether the mask keeps this entry of a matrix of this width. It is Philox 4×32, as in ../../../philox.ts.
INLINE bool isKept(const Drop* drop, int row, int column, int width) {
  const int key = reinterpret_cast<const int*>(drop + 1)[row];
  const unsigned long long place = (unsigned long long)key * width + column;
  unsigned c0 = place / 4, c1 = 0, c2 = drop->stream[2], c3 = drop->stream[3];
  unsigned key0 = drop->stream[0], key1 = drop->stream[1];
  for (int round = 0; round < 10; round++) {
    const unsigned long long first = c0 * 0xd2511f53ull, third = c2 * 0xcd9e8d57ull;
    c0 = unsigned(third >> 32) ^ c1 ^ key0;
    c1 = unsigned(third);
    c2 = unsigned(first >> 32) ^ c3 ^ key1;
    c3 = unsigned(first);
    key0 += 0x9e3779b9u;
    key1 += 0xbb67ae85u;
  }
  const unsigned word = place % 4 == 0 ? c0 : place % 4 == 1 ? c1 : place % 4 == 2 ? c2 : c3;
  return (word & 0x7fffff) / 8388608.f >= drop->rate;
}

INLINE float keptScale(const Drop* drop) { return drop ? 1 / (1 - drop->rate) : 1; }

// What dropout multiplies an entry by. A null mask keeps everything.
INLINE float dropFactor(const Drop* drop, int row, int column, int width) {
  return drop && !isKept(drop, row, column, width) ? 0 : keptScale(drop);
}
