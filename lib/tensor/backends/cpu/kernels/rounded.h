// Matrix products with both sides rounded to 16-bit integers. One instruction multiplies and adds a pair of
// depths, so it does twice the work of a float's. docs/performance.md gives the error.
//
// The depth is cut into blocks. In each, every row of a and column of b is scaled to one Euclidean length. No
// entry can then exceed 16 bits and, by the Cauchy-Schwarz inequality, no sum can exceed 31, whatever the data.
#pragma once
#include <initializer_list>

#include "product.h"

// Below these sizes of b, rounding costs more than it saves.
constexpr int64_t LEAST_ROUNDED_DEPTH = 128, LEAST_ROUNDED_WIDTH = 64;

// Turns rounding on or off, and says whether it is on. Only AVX2 and AVX-512 have the instruction.
bool roundProducts(bool isWanted);

// Whether products with a b of this size are rounded.
bool isRounded(int64_t depth, int64_t width);

// A rounded left-hand side. It lives in `memory`.
struct RoundedRows {
  const float* data;
  int64_t rows, depth;

  RoundedRows(View a, Buffer& memory);
};

// A rounded right-hand side.
struct RoundedColumns {
  const float* data;
  int64_t depth, columns;

  // The floats' worth of memory that it takes.
  int64_t size() const;
};

// `memory` must be aligned for vectors.
RoundedColumns roundColumns(View b, float* memory);
RoundedColumns roundColumns(View b, Buffer& memory);

struct Term {
  RoundedRows a;
  RoundedColumns b;
};

// The sum of several products of one shape, in one pass over c.
void multiplyRounded(std::initializer_list<Term> terms, Target c);

// For a b that is used once. It is rounded a block at a time, to the same integers.
void multiplyRounded(RoundedRows a, View b, Target c);
