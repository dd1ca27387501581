#include "rounded.h"

#include <cmath>

#include "tile.h"

namespace {
constexpr float LENGTH = 32700;  // Rounding adds at most √BLOCK_DEPTH / 2 to it.
constexpr int64_t BLOCK_DEPTH = 768;
bool isOn = false;

// How a depth is cut into equal blocks, and where each block's pairs lie.
struct Blocks {
  int64_t whole, count, depth;

  explicit Blocks(int64_t whole)
      : whole(whole), count(divideUp(whole, BLOCK_DEPTH)), depth(divideUp(whole, count * 2 * LANES) * 2 * LANES) {}
  int64_t pairs(int64_t block) const { return divideUp(std::min(depth, whole - block * depth), 2); }
  int64_t rowStride() const { return LANES + depth / 2; }
  int64_t panelStride() const { return (1 + depth / 2) * PANEL; }
  Pair* row(const float* a, int64_t rows, int64_t block, int64_t i) const {
    return (Pair*)a + (block * rows + i) * rowStride() + LANES;
  }
  Pair* panel(const float* b, int64_t columns, int64_t block, int64_t j) const {
    return (Pair*)b + (block * divideUp(columns, PANEL) + j / PANEL) * panelStride() + PANEL;
  }
};

// Squares of very large or small numbers overflow or vanish. Such a sum is taken again, of the numbers times this.
template <class Number>
INLINE Number remedyFor(Number squares) {
  const Number one = Number{} + 1.f;
  return squares < 0x1p-80f ? one * 0x1p80f : squares > 0x1p120f ? one * 0x1p-80f : one;
}

// NaN and infinity make the unit so too, and through it every result that they bear on.
INLINE float unitOf(float squares, float remedy) { return std::sqrt(squares) / LENGTH / remedy + 1e-36f; }

// The nearest integers are in the low 16 bits.
INLINE Ints rounded(Floats x) { return (Ints)(x + 12582912.f); }

// The low halves of the lanes of `first` and then of `second`.
template <size_t... i>
INLINE Ints lowHalves(Ints first, Ints second, std::index_sequence<i...>) {
  typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
#ifdef __clang__
  return (Ints)__builtin_shufflevector((Shorts)first, (Shorts)second, 2 * i...);
#else
  return (Ints)__builtin_shuffle((Shorts)first, (Shorts)second, Shorts{int16_t(2 * i)...});
#endif
}

// Calls body(first, second) on two vectors at a time, with zeros beyond the row's end.
template <class Body>
INLINE void inTwos(const float* row, int64_t depth, Body body) {
  int64_t k = 0;
  for (; k + 2 * LANES <= depth; k += 2 * LANES) body(Lanes{k, LANES}.load(row), Lanes{k + LANES, LANES}.load(row));
  if (k == depth) return;
  const int first = std::min<int64_t>(LANES, depth - k);
  body(Lanes{k, first}.load(row), Lanes{k + first, int(depth - k - first)}.load(row));
}

// Rounds numbers that lie side by side, and gives their unit. `next` will be read soon.
float roundRow(const float* row, int64_t depth, const float* next, Pair* pairs) {
  const auto squaresTimes = [&](float factor) __attribute__((always_inline)) {
    Floats even{}, odd{};
    inTwos(row, depth, [&](Floats first, Floats second) {
      even += (first * factor) * (first * factor);
      odd += (second * factor) * (second * factor);
    });
    return total(even + odd);
  };
  const float squares = squaresTimes(1), remedy = remedyFor(squares);
  const float unit = unitOf(remedy == 1 ? squares : squaresTimes(remedy), remedy), scale = 1 / unit;
  Ints* to = reinterpret_cast<Ints*>(pairs);
  inTwos(row, depth, [&](Floats first, Floats second) {
    for (int i = 0; i < 2 * LANES; i += 16) __builtin_prefetch(next + i);
    next += 2 * LANES;
    *to++ = lowHalves(rounded(first * scale), rounded(second * scale), std::make_index_sequence<2 * LANES>{});
  });
  return unit;
}

// Rounds the columns of a row-major b, of at most BLOCK_WIDTH, into panels.
void roundAcross(View b, Pair* panels, int64_t panelStride) {
  Floats squares[BLOCK_WIDTH / LANES] = {}, scales[BLOCK_WIDTH / LANES];
  for (int64_t k = 0; k < b.rows; k++) {
    along(b.columns, [&](Lanes j) {
      __builtin_prefetch(b.at(k + 12, j.first), 0, 2);
      const Floats x = j.load(b.at(k, 0));
      squares[j.first / LANES] += x * x;
    });
  }
  const auto place = [&](int64_t j) { return panels + j / PANEL * panelStride + j % PANEL; };
  along(b.columns, [&](Lanes j) {
    Floats sum = squares[j.first / LANES], units;
    const Floats remedy = remedyFor(sum);
    if (total(remedy == 1.f ? Floats{} : splat(1)) > 0) {
      Floats again{};
      for (int64_t k = 0; k < b.rows; k++) again += (j.load(b.at(k, 0)) * remedy) * (j.load(b.at(k, 0)) * remedy);
      sum = remedy == 1.f ? sum : again;
    }
    for (int i = 0; i < LANES; i++) units[i] = unitOf(sum[i], remedy[i]);
    Lanes{0, LANES}.store(unitsOf(place(j.first), PANEL), units);
    scales[j.first / LANES] = 1.f / units;
  });
  for (int64_t k = 0; k < b.rows; k += 2) {
    along(b.columns, [&](Lanes j) {
      const Floats scale = scales[j.first / LANES], second = k + 1 < b.rows ? j.load(b.at(k + 1, 0)) : Floats{};
      *reinterpret_cast<Ints*>(place(j.first) + k / 2 * PANEL) =
          (rounded(j.load(b.at(k, 0)) * scale) & 0xffff) | rounded(second * scale) << 16;
    });
  }
}

// Transposes LANES by LANES pairs.
INLINE void transpose(const Pair* from, int64_t fromStride, Pair* to, int64_t toStride) {
  Ints block[LANES];
#pragma GCC unroll 16
  for (int i = 0; i < LANES; i++) block[i] = *reinterpret_cast<const Ints*>(from + i * fromStride);
  interleave(block);
#pragma GCC unroll 16
  for (int i = 0; i < LANES; i++) *reinterpret_cast<Ints*>(to + i * toStride) = block[i];
}

// One block of b, of at most BLOCK_WIDTH columns, to panels.
void roundPanels(View b, Pair* panels, int64_t panelStride) {
  if (b.columnStride == 1) return roundAcross(b, panels, panelStride);
  constexpr int64_t STRIDE = BLOCK_DEPTH / 2;
  alignas(64) Pair columns[LANES * STRIDE];
  along(b.columns, [&](Lanes j) {
    Pair* to = panels + j.first / PANEL * panelStride + j.first % PANEL;
    for (int i = 0; i < LANES; i++) {
      const int64_t column = j.first + std::min(i, j.count - 1);
      unitsOf(to, PANEL)[i] = roundRow(b.at(0, column), b.rows, b.at(0, column + 2), columns + i * STRIDE);
    }
    for (int64_t k = 0; 2 * k < b.rows; k += LANES) transpose(columns + k, STRIDE, to + k * PANEL, PANEL);
  });
}

// One block of a, of at most PANEL rows, to rows of pairs. It may write up to the next multiple of LANES rows.
void roundLeft(View a, Pair* rows, int64_t stride) {
  if (a.columnStride == 1) {
    for (int64_t i = 0; i < a.rows; i++) {
      *unitsOf(rows + i * stride, 1) = roundRow(a.at(i, 0), a.columns, a.at(i + 2, 0), rows + i * stride);
    }
    return;
  }
  alignas(64) Pair memory[(1 + BLOCK_DEPTH / 2) * PANEL];
  Pair* panel = memory + PANEL;
  roundAcross(a.transposed(), panel, 0);
  for (int64_t i = 0; i < a.rows; i++) *unitsOf(rows + i * stride, 1) = unitsOf(panel, PANEL)[i];
  for (int64_t i = 0; i < a.rows; i += LANES) {
    for (int64_t k = 0; 2 * k < a.columns; k += LANES) {
      transpose(panel + k * PANEL + i, PANEL, rows + i * stride + k, stride);
    }
  }
}

int64_t paddedRows(int64_t rows) { return divideUp(rows, LANES) * LANES; }

// One block of depth, for the tiles of rows i .. bottom.
void rowOfTiles(RoundedRows a, const Blocks& blocks, int64_t block, int64_t i, int64_t bottom, const Pair* panels,
                int64_t width, Target c) {
  const TileRows<Pair> left{blocks.row(a.data, paddedRows(a.rows), block, i), std::min(TILE_ROWS, bottom - i),
                            blocks.rowStride(), 1};
  tilesAcross(left, panels, blocks.panelStride(), blocks.pairs(block), width, c);
}

int64_t operationsOf(RoundedRows a, int64_t columns) { return (a.rows + 16) * a.depth * columns / 8; }
}  // namespace

bool roundProducts(bool isWanted) {
#ifdef NO_PAIR_PRODUCTS
  isWanted = false;
#endif
  return isOn = isWanted;
}

bool isRounded(int64_t depth, int64_t width) {
  return isOn && depth >= LEAST_ROUNDED_DEPTH && width >= LEAST_ROUNDED_WIDTH;
}

RoundedRows::RoundedRows(View a, Buffer& memory) : rows(a.rows), depth(a.columns) {
  const Blocks blocks(depth);
  const int64_t padded = paddedRows(rows), height = a.columnStride == 1 ? LANES : PANEL;
  data = memory.reserve(blocks.count * padded * blocks.rowStride());
  parallelFor(divideUp(rows, height) * blocks.count, 2 * height * blocks.depth, [&](int64_t task) {
    const int64_t top = task / blocks.count * height, block = task % blocks.count;
    roundLeft(a.part(top, block * blocks.depth, height, blocks.depth), blocks.row(data, padded, block, top),
              blocks.rowStride());
  });
}

int64_t RoundedColumns::size() const {
  const Blocks blocks(depth);
  return blocks.count * divideUp(columns, PANEL) * blocks.panelStride();
}

RoundedColumns roundColumns(View b, float* memory) {
  const Blocks blocks(b.rows);
  constexpr int64_t WIDTH = BLOCK_WIDTH / 2;
  parallelFor(divideUp(b.columns, WIDTH) * blocks.count, 2 * WIDTH * blocks.depth, [&](int64_t task) {
    const int64_t j = task / blocks.count * WIDTH, block = task % blocks.count;
    roundPanels(b.part(block * blocks.depth, j, blocks.depth, WIDTH), blocks.panel(memory, b.columns, block, j),
                blocks.panelStride());
  });
  return {memory, b.rows, b.columns};
}

RoundedColumns roundColumns(View b, Buffer& memory) {
  return roundColumns(b, memory.reserve(RoundedColumns{nullptr, b.rows, b.columns}.size()));
}

void multiplyRounded(std::initializer_list<Term> terms, Target c) {
  const Term& first = *terms.begin();
  const int64_t rows = first.a.rows, columns = first.b.columns, rounds = Blocks(first.a.depth).count;
  if (rows == 0) return;
  std::vector<Blocks> cuts;
  for (const Term& term : terms) cuts.emplace_back(term.a.depth);
  eachBlock(rows, columns, operationsOf(first.a, columns), [&](int64_t top, int64_t bottom, int64_t j, int64_t width) {
    const auto add = [&](size_t t, int64_t block, int64_t i) {
      const Term& term = terms.begin()[t];
      rowOfTiles(term.a, cuts[t], block, i, bottom, cuts[t].panel(term.b.data, columns, block, j), width,
                 c.at(i, j, t > 0 || block > 0));
    };
    for (int64_t block = 0; block < rounds; block++) {
      for (int64_t i = top; i < bottom; i += TILE_ROWS) {
        add(0, block, i);
        // The other terms are added while these rows of c are in the nearest cache.
        for (size_t t = 1; t < terms.size() && block == rounds - 1; t++) {
          for (int64_t own = 0; own < cuts[t].count; own++) add(t, own, i);
        }
      }
    }
  });
}

void multiplyRounded(RoundedRows a, View b, Target c) {
  if (a.rows == 0) return;
  const Blocks blocks(a.depth);
  eachBlock(a.rows, b.columns, operationsOf(a, b.columns), [&](int64_t top, int64_t bottom, int64_t j, int64_t width) {
    thread_local Buffer memory((1 + BLOCK_DEPTH / 2) * BLOCK_WIDTH);
    Pair* panels = blocks.panel(memory.data(), width, 0, 0);
    for (int64_t block = 0; block < blocks.count; block++) {
      roundPanels(b.part(block * blocks.depth, j, blocks.depth, width), panels, blocks.panelStride());
      for (int64_t i = top; i < bottom; i += TILE_ROWS) {
        rowOfTiles(a, blocks, block, i, bottom, panels, width, c.at(i, j, block > 0));
      }
    }
  });
}
