// The inner loop of every matrix product: a few rows of c, summed in registers.
//
// The right-hand side is laid out in panels of PANEL columns, each contiguous. A `Number` is a float, or a Pair.
#pragma once
#include <algorithm>
#include <array>
#include <type_traits>

#include "product.h"
#include "simd.h"
#include "threads.h"

#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int VECTORS = 4;  // Across a tile, given 32 registers.
#else
constexpr int VECTORS = 2;
#endif
constexpr int64_t TILE_ROWS = 6, PANEL = VECTORS * LANES;

// The columns of the right-hand side that stay in a core's cache while all the rows pass by.
constexpr int64_t BLOCK_WIDTH = 16 * LANES;

inline int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// Two 16-bit integers from neighbouring depths. A row of pairs follows its unit, the float that the integer 1
// stands for, and a panel of pairs follows its columns' units.
using Pair = int32_t;

inline float* unitsOf(const Pair* pairs, int64_t count) {
  return reinterpret_cast<float*>(const_cast<Pair*>(pairs - count));
}

INLINE Floats addProduct(Floats sum, Floats a, Floats b) { return sum + a * b; }

// The instructions are spelt out because GCC 12 moves the sums to memory around the intrinsics.
INLINE Ints addProduct(Ints sum, Ints a, Ints b) {
#if defined(__AVX512VNNI__)
  asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#elif defined(__AVXVNNI__) && !defined(__AVX512F__)
  asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
#elif defined(__AVX512BW__) || (defined(__AVX2__) && !defined(__AVX512F__))
  Ints product;
  asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum), "=&v"(product) : "v"(a), "v"(b));
#else
#define NO_PAIR_PRODUCTS
  sum += (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
  return sum;
}

// Up to TILE_ROWS rows of a. Entry k of row i is data[i * rowStride + k * step].
template <class Number>
struct TileRows {
  const Number* data;
  int64_t count, rowStride, step;
};

// One tile of c from `rows` rows of a and one panel, of which `width` columns are real and fill `vectors` vectors.
template <class Number, int rows, int vectors>
void tile(const TileRows<Number>& left, const Number* panel, int64_t depth, int64_t width, const Target& target) {
  constexpr bool isRounded = std::is_same_v<Number, Pair>;
  using Vector = std::conditional_t<isRounded, Ints, Floats>;
  const Target c = target;
  const int64_t rowStride = left.rowStride, step = isRounded ? 1 : left.step;
  Vector sums[rows][vectors] = {};
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < vectors * LANES; j += 16) __builtin_prefetch(c.data + i * c.stride + j, 1);
  }
  const Number* a = left.data;
  const Vector* b = reinterpret_cast<const Vector*>(panel);
  for (int64_t k = 0; k < depth; k++, a += step, b += VECTORS) {
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++) {
      const Vector x = a[i * rowStride] - Vector{};
#pragma GCC unroll 4
      for (int j = 0; j < vectors; j++) sums[i][j] = addProduct(sums[i][j], x, b[j]);
    }
  }
  const auto finish = [&](int i, Lanes lanes, Vector whole) __attribute__((always_inline)) {
    Floats sum = __builtin_convertvector(whole, Floats);
    if constexpr (isRounded) {
      sum *= *unitsOf(left.data + i * rowStride, 1) * Lanes{lanes.first, LANES}.load(unitsOf(panel, PANEL));
      asm("" : "+" VECTOR_REGISTER(sum));  // Or the compiler fuses the sum below in some sizes of tile only.
    }
    float* row = c.data + i * c.stride;
    lanes.store(row, c.adds ? sum + lanes.load(row) : c.bias ? sum + lanes.load(c.bias) : sum);
  };
  const int inLast = width - (vectors - 1) * LANES;
  Vector edge[rows];  // Indexing `sums` by a variable would move it out of the registers.
#pragma GCC unroll 6
  for (int i = 0; i < rows; i++) {
#pragma GCC unroll 4
    for (int j = 0; j < vectors; j++) {
      if (j < vectors - 1 || inLast == LANES) finish(i, {j * LANES, LANES}, sums[i][j]);
      else edge[i] = sums[i][j];
    }
  }
  for (int i = 0; i < rows && inLast < LANES; i++) finish(i, {(vectors - 1) * LANES, inLast}, edge[i]);
}

template <class Number, size_t... i>
constexpr auto tilesOfEverySize(std::index_sequence<i...>) {
  return std::array{tile<Number, i / VECTORS + 1, i % VECTORS + 1>...};
}

// The tiles of some rows across `width` columns, from panels that lie `panelStride` apart.
template <class Number>
void tilesAcross(const TileRows<Number>& left, const Number* panels, int64_t panelStride, int64_t depth,
                 int64_t width, Target c) {
  static constexpr auto TILES = tilesOfEverySize<Number>(std::make_index_sequence<TILE_ROWS * VECTORS>{});
  for (int64_t j = 0; j < width; j += PANEL, panels += panelStride) {
    const int64_t columns = std::min(PANEL, width - j);
    TILES[(left.count - 1) * VECTORS + (columns - 1) / LANES](left, panels, depth, columns, c.at(0, j));
  }
}

// Calls body(top, bottom, left, width) on blocks that cover c. They are equal blocks of columns, as many as the
// threads or a multiple. Rows are divided only if those run out.
template <class Body>
void eachBlock(int64_t rows, int64_t columns, int64_t operations, Body body) {
  const int64_t threads = threadsFor(operations), wanted = divideUp(columns, BLOCK_WIDTH * threads) * threads;
  const int64_t width = divideUp(columns, wanted * PANEL) * PANEL, across = divideUp(columns, width);
  const int64_t height = divideUp(rows, divideUp(threads, across) * TILE_ROWS) * TILE_ROWS;
  const int64_t tasks = across * divideUp(rows, height);
  parallelFor(tasks, operations / tasks + 1, [&](int64_t task) {
    const int64_t top = task / across * height, left = task % across * width;
    body(top, std::min(top + height, rows), left, std::min(width, columns - left));
  });
}
