// The kernel of ../ops/dropout.ts. It draws the same numbers as ../philox.ts and as TensorFlow.
#include <vector>

#include "op.h"
#include "simd.h"
#include "threads.h"
#ifdef __AVX2__
#include <immintrin.h>
#endif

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

// Inputs: x, each row's place in the stream, the stream's four words, and the rate.
KERNEL(Dropout, "fiif", 1) {
  const Matrix x = call[0], y = call.outputLike(0);
  const int32_t* keys = call[1].ints();
  const uint32_t* stream = reinterpret_cast<const uint32_t*>(call[2].ints());
  const float rate = call[3].data[0], scale = 1 / (1 - rate);
  require(call[1].size() == x.rows, "a key for each row");
  Words steps;
  for (int lane = 0; lane < LANES; lane++) steps[lane] = lane;
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    const int64_t first = keys[row] * x.width, skipped = first % 4;  // A counter gives four numbers.
    thread_local std::vector<float> buffer;
    buffer.resize(std::max<size_t>(buffer.size(), x.width + 4 + 4 * LANES));
    float* uniform = buffer.data();
    for (int64_t done = 0; done < skipped + x.width; done += 4 * LANES) {
      Words c[4] = {steps + uint32_t((first + done) / 4), Words{}, Words{} + stream[2], Words{} + stream[3]};
      philox(c, stream[0], stream[1]);
      interleave(c);
      for (int j = 0; j < 4; j++) {
        Lanes{done + j * LANES, LANES}.store(uniform, (Floats)((c[j] & 0x7fffff) | 0x3f800000) - 1.f);
      }
    }
    along(x.width, [&](Lanes i) {
      i.store(y[row], i.load(x[row]) * (i.load(uniform + skipped) >= rate ? splat(scale) : Floats{}));
    });
  });
}
