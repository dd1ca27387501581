// Kernels of adam.ts and order.ts, which go over all of a model's weights.
#include "common.cuh"

// One weight's step. Its entries are divided among blocks, from `firstBlock` on.
struct Update {
  float *weight, *mean, *square;
  const float* gradient;
  float beta1, beta2, rest1, rest2, step, epsilon, shrink, l2;
  int size, firstBlock;
};

KERNEL(block, adam, const Update* updates, int updateCount, int entriesPerBlock) {
  BLOCK_JOB(block);
  int low = 0, high = updateCount;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (updates[middle].firstBlock <= block) low = middle;
    else high = middle;
  }
  const Update u = updates[low];
  const int first = (block - u.firstBlock) * entriesPerBlock;
  BY_THREAD(k, entriesPerBlock) {
    const int i = first + k;
    if (i >= u.size) return;
    const float weight = u.weight[i];
    const float g = u.gradient[i] + u.l2 * weight;
    const float m = u.beta1 * u.mean[i] + u.rest1 * g;
    const float v = u.beta2 * u.square[i] + u.rest2 * g * g;
    u.mean[i] = m;
    u.square[i] = v;
    u.weight[i] = weight * u.shrink - u.step * m / (sqrtf(v) + u.epsilon);
  }
}

// Counts keys by their high 16 bits if `high` is -1, else those with these high bits by their low ones.
// Whole numbers add up to the same in any order.
KERNEL(thread, countDigits, int* counts, const float* x, int high) {
  THREAD_JOB(i);
  const int bits = __float_as_int(x[i]);
  const unsigned key = bits ^ (unsigned(bits >> 31) | 0x80000000u);
  if (high < 0) atomicAdd(counts + (key >> 16), 1);
  else if (int(key >> 16) == high) atomicAdd(counts + (key & 0xffff), 1);
}
