// The usual blocked product: b is copied, a block at a time, into panels that stay in cache, and each
// tile of c is summed in registers. A row's result does not depend on the other rows.
#include "product.h"

#include "simd.h"
#include "threads.h"

namespace {
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int VECTORS = 4;  // Across a tile, given 32 registers.
#else
constexpr int VECTORS = 2;
#endif
constexpr int64_t TILE_ROWS = 6, PANEL = VECTORS * LANES, BLOCK_DEPTH = 384, BLOCK_WIDTH = 16 * LANES;

int64_t divideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

// One tile of c from `rows` rows of a and one panel of b, of which `width` columns are real.
template <int rows>
void tile(const float* a, int64_t rowStride, int64_t step, const float* panel, int64_t depth, int64_t width,
          Target c) {
  Floats sums[rows][VECTORS] = {};
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < PANEL; j += 16) __builtin_prefetch(c.data + i * c.stride + j, 1);
  }
  const Floats* b = reinterpret_cast<const Floats*>(panel);
  for (int64_t k = 0; k < depth; k++, a += step, b += VECTORS) {
#pragma GCC unroll 6
    for (int i = 0; i < rows; i++) {
      const float x = a[i * rowStride];
#pragma GCC unroll 4
      for (int j = 0; j < VECTORS; j++) sums[i][j] += x * b[j];
    }
  }
  const auto finish = [&](int i, Lanes lanes, Floats sum) __attribute__((always_inline)) {
    float* row = c.data + i * c.stride;
    lanes.store(row, c.adds ? sum + lanes.load(row) : c.bias ? sum + lanes.load(c.bias) : sum);
  };
  Floats edge[rows][VECTORS];  // Indexing `sums` by a variable would move it out of the registers.
#pragma GCC unroll 6
  for (int i = 0; i < rows; i++) {
#pragma GCC unroll 4
    for (int j = 0; j < VECTORS; j++) {
      if (width == PANEL) finish(i, {j * LANES, LANES}, sums[i][j]);
      else edge[i][j] = sums[i][j];
    }
  }
  for (int i = 0; i < rows && width < PANEL; i++) {
    along(width, [&](Lanes lanes) { finish(i, lanes, edge[i][lanes.first / LANES]); });
  }
}

constexpr decltype(&tile<1>) TILES[] = {nullptr, tile<1>, tile<2>, tile<3>, tile<4>, tile<5>, tile<6>};

// Copies b into panels of PANEL columns, each contiguous, the last padded with zeros.
void pack(View b, float* panels) {
  const auto place = [&](int64_t k, int64_t j) { return panels + (j / PANEL * b.rows + k) * PANEL + j % PANEL; };
  if (b.columns % PANEL) std::memset(place(0, b.columns / PANEL * PANEL), 0, b.rows * PANEL * sizeof(float));
  if (b.columnStride == 1) {
    for (int64_t k = 0; k < b.rows; k++) {
      along(b.columns, [&](Lanes j) {
        __builtin_prefetch(b.at(k + 6, j.first));
        *reinterpret_cast<Floats*>(place(k, j.first)) = j.load(b.at(k, 0));
      });
    }
    return;
  }
  along(b.columns, [&](Lanes j) {
    along(b.rows, [&](Lanes k) {
      Floats block[LANES];
#pragma GCC unroll 16
      for (int i = 0; i < LANES; i++) {
        __builtin_prefetch(b.at(k.first, j.first + i + LANES), 0, 2);
        block[i] = i < j.count ? k.load(b.at(0, j.first + i)) : Floats{};
      }
      interleave(block);
#pragma GCC unroll 16
      for (int i = 0; i < LANES; i++) {
        if (i < k.count) *reinterpret_cast<Floats*>(place(k.first + i, j.first)) = block[i];
      }
    });
  });
}

// The left-hand side, as the tiles read it. Row i of a tile starts at tileStride * tile + rowStride * i.
struct Left {
  const float* data;
  int64_t tileStride, rowStride, step;
};

// A row-major a is read where it is. A transposed one would miss the cache at every step, so it is copied.
Left arrange(View a, Buffer& buffer) {
  if (a.columnStride == 1) return {a.data, TILE_ROWS * a.rowStride, a.rowStride, 1};
  const int64_t whole = a.rows / TILE_ROWS, tileStride = a.columns * TILE_ROWS;
  float* tiles = buffer.reserve((whole + 1) * tileStride);
  parallelBlocks(a.columns, 16, a.rows * 4, [&](int64_t first, int64_t count) {
    for (int64_t t = 0; t * TILE_ROWS < a.rows; t++) {
      for (int64_t k = first; k < first + count; k++) {
        float* to = tiles + t * tileStride + k * TILE_ROWS;
        if (t < whole) std::memcpy(to, a.at(t * TILE_ROWS, k), TILE_ROWS * sizeof(float));
        else std::memcpy(to, a.at(t * TILE_ROWS, k), a.rows % TILE_ROWS * sizeof(float));
      }
    }
  });
  return {tiles, tileStride, 1, TILE_ROWS};
}

// Rows top .. bottom and columns left .. left + width of c, from packed rows k .. k + depth of b.
void block(Left a, int64_t top, int64_t bottom, const float* panels, int64_t k, int64_t depth, int64_t left,
           int64_t width, Target c) {
  for (int64_t i = top; i < bottom; i += TILE_ROWS) {
    const float* rows = a.data + i / TILE_ROWS * a.tileStride + k * a.step;
    for (int64_t j = 0; j < width; j += PANEL) {
      const Target to{c.data + i * c.stride + left + j, c.stride, c.bias ? c.bias + left + j : nullptr,
                      c.adds || k > 0};
      TILES[std::min(TILE_ROWS, bottom - i)](rows, a.rowStride, a.step, panels + j * depth, depth,
                                             std::min(PANEL, width - j), to);
    }
  }
}
}  // namespace

float* Buffer::reserve(int64_t size) {
  if (size <= size_) return data_;
  memory_.reset(new float[size + 16]);
  size_ = size;
  return data_ = memory_.get() + (-reinterpret_cast<uintptr_t>(memory_.get()) % 64) / sizeof(float);
}

void multiply(View a, View b, Target c) {
  if (a.rows == 0 || b.columns == 0) return;
  thread_local Buffer arranged;
  const Left left = arrange(a, arranged);
  const int64_t operations = (a.rows + 16) * a.columns * b.columns / 4, threads = threadsFor(operations);
  // Equal blocks of columns, as many as the threads or a multiple. Rows are divided only if those run out.
  const int64_t wanted = divideUp(b.columns, BLOCK_WIDTH * threads) * threads;
  const int64_t width = divideUp(b.columns, wanted * PANEL) * PANEL, across = divideUp(b.columns, width);
  const int64_t height = divideUp(a.rows, divideUp(threads, across) * TILE_ROWS) * TILE_ROWS;
  const int64_t tasks = across * divideUp(a.rows, height);
  const int64_t depth = divideUp(a.columns, divideUp(a.columns, BLOCK_DEPTH) * LANES) * LANES;
  parallelFor(tasks, operations / tasks + 1, [&](int64_t task) {
    const int64_t top = task / across * height, j = task % across * width;
    thread_local Buffer panels;
    float* packed = panels.reserve(BLOCK_DEPTH * BLOCK_WIDTH);
    for (int64_t k = 0; k < a.columns; k += depth) {
      const View part(b.at(k, j), std::min(depth, b.rows - k), std::min(width, b.columns - j), b.rowStride,
                      b.columnStride);
      pack(part, packed);
      block(left, top, std::min(top + height, a.rows), packed, k, part.rows, j, part.columns, c);
    }
  });
}

Packed::Packed(View b) : rows_(b.rows), columns_(b.columns), panels_(b.rows * (b.columns + PANEL)) {
  parallelBlocks(columns_, PANEL, rows_, [&](int64_t j, int64_t width) {
    pack(View(b.at(0, j), rows_, width, b.rowStride, b.columnStride), panels_.data() + j * rows_);
  });
}

void Packed::multiply(View a, Target c) const {
  const Left left{a.data, TILE_ROWS * a.rowStride, a.rowStride, 1};
  parallelBlocks(columns_, PANEL, (a.rows + 4) * rows_ / 4, [&](int64_t j, int64_t width) {
    block(left, 0, a.rows, panels_.data() + j * rows_, 0, rows_, j, width, c);
  });
}

void sumRows(Matrix x, float* sums) {
  parallelBlocks(x.width, 512, x.rows, [&](int64_t first, int64_t width) {
    std::memset(sums + first, 0, width * sizeof(float));
    for (int64_t row = 0; row < x.rows; row++) {
      along(width, [&](Lanes i) { i.add(sums + first, i.load(x[row] + first)); });
    }
  });
}
