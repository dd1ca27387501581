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

// The high and the low words of every lane's product with `factor`.
INLINE std::pair<Words, Words> multiplyWide(Words x, uint32_t factor) {
  const Longs even = multiplyEven((Longs)x, factor), odd = multiplyEven((Longs)x >> 32, factor);
  return {(Words)(even >> 32 | (odd & 0xffffffff00000000)), (Words)((even & 0xffffffff) | odd << 32)};
}

// Philox 4x32 with ten rounds, on one counter in each lane. The rounds of one set of counters wait for each other,
// so several sets take turns.
template <int sets>
INLINE void philox(Words (&counters)[sets][4], uint32_t key0, uint32_t key1) {
#pragma GCC unroll 10
  for (int round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
#pragma GCC unroll 4
    for (auto& c : counters) {
      const auto [high0, low0] = multiplyWide(c[0], 0xd2511f53);
      const auto [high2, low2] = multiplyWide(c[2], 0xcd9e8d57);
      c[0] = high2 ^ c[1] ^ key0;
      c[1] = low2;
      c[2] = high0 ^ c[3] ^ key1;
      c[3] = low0;
    }
  }
}

// Dropout's factors for 4 × LANES numbers of the stream for each set, from those of `counter` on.
template <int sets>
INLINE void draw(uint32_t counter, const uint32_t* stream, float rate, float* factors) {
  Words steps, c[sets][4];
  for (int lane = 0; lane < LANES; lane++) steps[lane] = lane;
#pragma GCC unroll 4
  for (int s = 0; s < sets; s++) {
    c[s][0] = steps + (counter + s * LANES);
    c[s][1] = Words{};
    c[s][2] = Words{} + stream[2];
    c[s][3] = Words{} + stream[3];
  }
  philox(c, stream[0], stream[1]);
  const Floats scale = splat(1 / (1 - rate));
#pragma GCC unroll 4
  for (int s = 0; s < sets; s++) {
    interleave(c[s]);
#pragma GCC unroll 4
    for (int j = 0; j < 4; j++) {
      const Floats uniform = (Floats)((c[s][j] & 0x7fffff) | 0x3f800000) - 1.f;
      Lanes{(4 * s + j) * LANES, LANES}.store(factors, uniform >= rate ? scale : Floats{});
    }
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
  constexpr int64_t SET = 4 * LANES;
  thread_local Buffer buffer;
  float* factors = buffer.reserve(count + 4 + SET);
  int64_t done = 0;
  for (; done + SET < skipped + count; done += 2 * SET) draw<2>((first + done) / 4, stream_, rate_, factors + done);
  if (done < skipped + count) draw<1>((first + done) / 4, stream_, rate_, factors + done);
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
