// Kernels of tensor/ops/mask.ts, tensor/adam.ts and tensor/order.ts. They are bound by memory, so each makes one pass.
#include <cmath>

#include "op.h"
#include "threads.h"

constexpr int64_t BLOCK = 4096;

KERNEL(Masked, "fb", 1) {
  require(call[0].size() == call[1].size(), "a mask of the weight's size");
  const Matrix y = call.outputLike(0);
  parallelBlocks(y.size(), BLOCK, 2, [&](int64_t first, int64_t count) {
    const float* __restrict x = call[0].data + first;
    const uint8_t* __restrict mask = call[1].bools() + first;
    float* __restrict to = y.data + first;
    for (int64_t i = 0; i < count; i++) to[i] = x[i] * float(mask[i]);
  });
}

// Inputs: the weight and its two moments, which change in place, the gradient, and the coefficients.
KERNEL(Adam, "fffff", 0) {
  for (int input = 1; input < 4; input++) require(call[input].size() == call[0].size(), "tensors of one size");
  parallelBlocks(call[0].size(), BLOCK, 8, [&](int64_t first, int64_t count) {
    const float* c = call[4].data;
    const float beta1 = c[0], beta2 = c[1], rest1 = c[2], rest2 = c[3], step = c[4], epsilon = c[5];
    const float shrink = c[6], l2 = c[7];
    float* __restrict weight = call[0].data + first;
    float* __restrict mean = call[1].data + first;
    float* __restrict square = call[2].data + first;
    const float* __restrict gradient = call[3].data + first;
    for (int64_t i = 0; i < count; i++) {
      const float g = gradient[i] + l2 * weight[i];
      const float m = mean[i] = beta1 * mean[i] + rest1 * g;
      const float v = square[i] = beta2 * square[i] + rest2 * g * g;
      weight[i] = weight[i] * shrink - step * m / (std::sqrt(v) + epsilon);
    }
  });
}

// Inputs: a tensor, and {the high digit, or -1}. The output's bits are the counts, as 32-bit integers.
KERNEL(CountDigits, "fi", 1) {
  const Matrix x = call[0];
  const int32_t high = call[1].ints()[0];
  uint32_t* counts = reinterpret_cast<uint32_t*>(call.zeros({1 << 16}).data);
  for (int64_t i = 0; i < x.size(); i++) {
    const uint32_t key = x.ints()[i] ^ (x.ints()[i] >> 31 | 0x80000000);
    if (high < 0) counts[key >> 16]++;
    else if (int32_t(key >> 16) == high) counts[key & 0xffff]++;
  }
}
