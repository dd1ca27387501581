// Vectors as wide as the processor's, through the vector extension of GCC and Clang.
#pragma once
#include <cstdint>
#include <cstring>
#include <utility>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
constexpr int LANES = 16;
#elif defined(__AVX__)
constexpr int LANES = 8;
#else
constexpr int LANES = 4;
#endif

#ifdef __aarch64__
#define VECTOR_REGISTER "w"
#else
#define VECTOR_REGISTER "v"
#endif

#define INLINE inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));

INLINE Floats splat(float x) { return x - Floats{}; }

// One vector's place in a row. The last may be partial, and then loads zeros beyond the row's end.
struct Lanes {
  int64_t first;
  int count;

  INLINE Floats load(const float* row) const {
#ifdef __AVX512F__
    if (count < LANES) return _mm512_maskz_loadu_ps((1 << count) - 1, row + first);
#endif
    Floats x{};
    std::memcpy(&x, row + first, count * sizeof(float));
    return x;
  }
  INLINE void store(float* row, Floats x) const {
#ifdef __AVX512F__
    if (count < LANES) return _mm512_mask_storeu_ps(row + first, (1 << count) - 1, x);
#endif
    std::memcpy(row + first, &x, count * sizeof(float));
  }
  INLINE void add(float* row, Floats x) const { store(row, load(row) + x); }
};

// Calls body(lanes) along a row of `width` floats.
template <class Body>
inline __attribute__((flatten)) void along(int64_t width, Body body) {
  int64_t first = 0;
  for (; first + LANES <= width; first += LANES) body(Lanes{first, LANES});
  if (first < width) body(Lanes{first, int(width - first)});
}

// Interleaves the lower (half 0) or upper (half 1) lanes of two vectors.
template <int half, class Vector, size_t... i>
INLINE Vector zip(Vector a, Vector b, std::index_sequence<i...>) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, (half * LANES / 2 + i / 2 + i % 2 * LANES)...);
#else
  return __builtin_shuffle(a, b, Ints{int(half * LANES / 2 + i / 2 + i % 2 * LANES)...});
#endif
}

template <int half, class Vector>
INLINE Vector zip(Vector a, Vector b) {
  return zip<half>(a, b, std::make_index_sequence<LANES>{});
}

// Reads `rows` vectors column by column, and writes them back in that order. Square, it transposes.
template <int rows, class Vector>
INLINE void interleave(Vector (&block)[rows]) {
#pragma GCC unroll 4
  for (int round = 1; round < rows; round *= 2) {
    Vector next[rows];
#pragma GCC unroll 8
    for (int i = 0; i < rows / 2; i++) {
      next[2 * i] = zip<0>(block[i], block[i + rows / 2]);
      next[2 * i + 1] = zip<1>(block[i], block[i + rows / 2]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < rows; i++) block[i] = next[i];
  }
}

INLINE float total(Floats x) {
#pragma GCC unroll 4
  for (int round = 1; round < LANES; round *= 2) x = zip<0>(x, x) + zip<1>(x, x);
  return x[0];
}

INLINE float dot(const float* a, const float* b, int64_t width) {
  Floats sum{};
  along(width, [&](Lanes i) { sum += i.load(a) * i.load(b); });
  return total(sum);
}

// e^x = 2^n e^r, with n the integer nearest x / ln 2 and e^r by its Taylor series. NaN stays NaN.
INLINE Floats exp(Floats x) {
  x = x < -87.f ? splat(-87.f) : x;
  x = x > 87.f ? splat(87.f) : x;
  const Floats shifted = x * 1.44269504f + 12582912.f;  // Adding 1.5 * 2^23 leaves n in the low bits.
  const Floats n = shifted - 12582912.f;
  const Floats r = x - n * 0.693359375f + n * 2.12194440e-4f;  // ln 2 in two parts, the first exact.
  const Floats series =
      1.f + r * (1.f + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
  return series * (Floats)(((Ints)shifted + 127) << 23);
}

INLINE Floats sigmoid(Floats x) { return 1.f / (1.f + exp(-x)); }

INLINE Floats tanh(Floats x) { return 1.f - 2.f / (1.f + exp(2.f * x)); }

// Replaces a row by its softmax.
inline void softmax(float* row, int64_t width) {
  Floats place, tops = splat(row[0]), sums{};
  for (int lane = 0; lane < LANES; lane++) place[lane] = lane;
  along(width, [&](Lanes i) { tops = (place < float(i.count)) & (i.load(row) > tops) ? i.load(row) : tops; });
#pragma GCC unroll 4
  for (int round = 1; round < LANES; round *= 2) {
    const Floats lower = zip<0>(tops, tops), upper = zip<1>(tops, tops);
    tops = upper > lower ? upper : lower;
  }
  along(width, [&](Lanes i) {
    const Floats e = place < float(i.count) ? exp(i.load(row) - tops) : Floats{};
    i.store(row, e);
    sums += e;
  });
  const float scale = 1 / total(sums);
  along(width, [&](Lanes i) { i.store(row, i.load(row) * scale); });
}

// Replaces the gradient of a softmax's output `p` by that of its input, times `scale`.
inline void softmaxGradient(float* gradient, const float* p, int64_t width, float scale) {
  const float mean = dot(gradient, p, width);
  along(width, [&](Lanes i) { i.store(gradient, i.load(p) * (i.load(gradient) - mean) * scale); });
}
