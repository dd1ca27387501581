// The usual blocked product: b is copied, a block at a time, into panels that stay in cache, and each
// tile of c is summed in registers.
#include "product.h"

#include "rounded.h"
#include "tile.h"

namespace {
constexpr int64_t BLOCK_DEPTH = 384;

// Copies b into panels of PANEL columns, each contiguous, the last padded with zeros.
void pack(View b, float* panels) {
  const auto place = [&](int64_t k, int64_t j) { return panels + (j / PANEL * b.rows + k) * PANEL + j % PANEL; };
  if (b.columns % PANEL) std::memset(place(0, b.columns / PANEL * PANEL), 0, b.rows * PANEL * sizeof(float));
  if (b.columnStride == 1) {
    for (int64_t k = 0; k < b.rows; k++) {
      along(b.columns, [&](Lanes j) {
        __builtin_prefetch(b.at(k + 12, j.first), 0, 2);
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

// Rows top .. bottom of c, from packed rows k .. k + depth of b.
void block(Left a, int64_t top, int64_t bottom, const float* panels, int64_t k, int64_t depth, int64_t width,
           Target c) {
  for (int64_t i = top; i < bottom; i += TILE_ROWS) {
    const float* rows = a.data + i / TILE_ROWS * a.tileStride + k * a.step;
    tilesAcross<float>({rows, std::min(TILE_ROWS, bottom - i), a.rowStride, a.step}, panels, PANEL * depth, depth,
                       width, c.at(i, 0, k > 0));
  }
}
}  // namespace

float* Buffer::reserve(int64_t size) {
  if (size <= size_) return data_;
  memory_.reset(new float[size + 16]);
  size_ = size;
  return data_ = memory_.get() + (-reinterpret_cast<uintptr_t>(memory_.get()) % 64) / sizeof(float);
}

void multiplyFloats(View a, View b, Target c) {
  if (a.rows == 0 || b.columns == 0) return;
  thread_local Buffer arranged;
  const Left left = arrange(a, arranged);
  const int64_t depth = divideUp(a.columns, divideUp(a.columns, BLOCK_DEPTH) * LANES) * LANES;
  const int64_t operations = (a.rows + 16) * a.columns * b.columns / 4;
  eachBlock(a.rows, b.columns, operations, [&](int64_t top, int64_t bottom, int64_t j, int64_t width) {
    thread_local Buffer panels(BLOCK_DEPTH * BLOCK_WIDTH);
    for (int64_t k = 0; k < a.columns; k += depth) {
      const View part = b.part(k, j, depth, width);
      pack(part, panels.data());
      block(left, top, bottom, panels.data(), k, part.rows, width, c.at(0, j));
    }
  });
}

void multiply(View a, View b, Target c) {
  // A transposed a is a layer's inputs, for its weight's gradient. Its rows are then no batch's, and may decide.
  const bool isThin = a.columnStride != 1 && a.rows < LEAST_ROUNDED_WIDTH;
  if (isThin || !isRounded(b.rows, b.columns)) return multiplyFloats(a, b, c);
  thread_local Buffer left;
  multiplyRounded(RoundedRows(a, left), b, c);
}

Packed::Packed(View b) : rows_(b.rows), columns_(b.columns) {
  if (isRounded(rows_, columns_)) {
    roundColumns(b, panels_);
    return;
  }
  float* panels = panels_.reserve(rows_ * (columns_ + PANEL));
  parallelBlocks(columns_, PANEL, rows_, [&](int64_t j, int64_t width) {
    pack(b.part(0, j, rows_, width), panels + j * rows_);
  });
}

void Packed::multiply(View a, Target c) const {
  if (isRounded(rows_, columns_)) {
    thread_local Buffer left;
    return multiplyRounded({{RoundedRows(a, left), {panels_.data(), rows_, columns_}}}, c);
  }
  const Left left{a.data, TILE_ROWS * a.rowStride, a.rowStride, 1};
  parallelBlocks(columns_, PANEL, (a.rows + 4) * rows_ / 4, [&](int64_t j, int64_t width) {
    block(left, 0, a.rows, panels_.data() + j * rows_, 0, rows_, width, c.at(0, j));
  });
}

void sumRows(Matrix x, float* sums) {
  parallelBlocks(x.width, 512, x.rows, [&](int64_t first, int64_t width) {
    std::memset(sums + first, 0, width * sizeof(float));
    for (int64_t row = 0; row < x.rows; row++) {
      along(width, [&](Lanes i) {
        __builtin_prefetch(x[row + 4] + first + i.first, 0, 2);
        i.add(sums + first, i.load(x[row] + first));
      });
    }
  });
}
