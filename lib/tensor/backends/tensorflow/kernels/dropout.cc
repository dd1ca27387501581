// The kernel of tensor/ops/dropout.ts.
#include "dropout.h"

#include "product.h"
#include "simd.h"
#include "threads.h"

namespace {
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef uint64_t Longs __attribute__((vector_size(4 * LANES)));

// The full products of the even lanes with `factor`.
INLINE Longs multiplyEven(Longs x, uint32_t factor) {
#if defined(__AVX512F__)
  return (Longs)_mm512_mul_epu32((__m512i)x, _mm512_set1_epi32(factor));
#elif defined(__AVX2__)
  return (Longs)_mm256_mul_epu32((__m256i)x, _mm256_set1_epi32(factor));
#else
  return (x & 0xffffffff) * factor;
#endif
}

INLINE Words multiplyHigh(Words x, uint32_t factor) {
  const Longs even = multiplyEven((Longs)x, factor), odd = multiplyEven((Longs)x >> 32, factor);
  return (Words)(even >> 32 | (odd & 0xffffffff00000000));
}

// Philox 4x32 with ten rounds, on one counter in each lane.
INLINE void philox(Words (&c)[4], uint32_t key0, uint32_t key1) {
#pragma GCC unroll 10
  for (int round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
    const Words first = c[0], third = c[2];
    c[0] = multiplyHigh(third, 0xcd9e8d57) ^ c[1] ^ key0;
    c[1] = third * 0xcd9e8d57;
    c[2] = multiplyHigh(first, 0xd2511f53) ^ c[3] ^ key1;
    c[3] = first * 0xd2511f53;
  }
}
}  // namespace

Drop::Drop(const Call& call, int firstInput, int64_t rows, int64_t width)
    : keys_(call[firstInput].ints()),
      stream_(reinterpret_cast<const uint32_t*>(call[firstInput + 1].ints())),
      rate_(call[firstInput + 2].data[0]),
      width_(width) {
  require(!isOn() || call[firstInput].size() == rows, "a key for each row");
}

const float* Drop::factors(int64_t row, int64_t column, int64_t count) const {
  const int64_t first = keys_[row] * width_ + column, skipped = first % 4;  // A counter gives four numbers.
  const float rate = rate_, scale = 1 / (1 - rate);
  const uint32_t stream[] = {stream_[0], stream_[1], stream_[2], stream_[3]};
  thread_local Buffer buffer;
  float* factors = buffer.reserve(count + 4 + 4 * LANES);
  Words steps;
  for (int lane = 0; lane < LANES; lane++) steps[lane] = lane;
  for (int64_t done = 0; done < skipped + count; done += 4 * LANES) {
    Words c[4] = {steps + uint32_t((first + done) / 4), Words{}, Words{} + stream[2], Words{} + stream[3]};
    philox(c, stream[0], stream[1]);
    interleave(c);
    for (int j = 0; j < 4; j++) {
      const Floats uniform = (Floats)((c[j] & 0x7fffff) | 0x3f800000) - 1.f;
      Lanes{done + j * LANES, LANES}.store(factors, uniform >= rate ? splat(scale) : Floats{});
    }
  }
  return factors + skipped;
}

// Inputs: x, and the mask.
KERNEL(Dropout, "fiif", 1) {
  const Matrix x = call[0], y = call.outputLike(0);
  require(call[1].size() == x.rows, "a key for each row");
  const Drop drop(call, 1, x.rows, x.width);
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    const float* factors = drop.factors(row, 0, x.width);
    along(x.width, [&](Lanes i) { i.store(y[row], i.load(x[row]) * i.load(factors)); });
  });
}
