// Matrix products. TensorFlow's own are slow on few rows and on transposed weights, and cannot keep a
// weight packed between the steps of a recurrent layer.
#pragma once
#include <algorithm>
#include <cstdint>
#include <memory>

#include "op.h"

// A matrix within another. One of the two strides is 1.
struct View {
  const float* data;
  int64_t rows, columns, rowStride, columnStride;

  View(const float* data, int64_t rows, int64_t columns, int64_t rowStride, int64_t columnStride = 1)
      : data(data), rows(rows), columns(columns), rowStride(rowStride), columnStride(columnStride) {}
  View(Matrix m) : View(m.data, m.rows, m.width, m.width) {}
  View transposed() const { return {data, columns, rows, columnStride, rowStride}; }
  const float* at(int64_t row, int64_t column) const { return data + row * rowStride + column * columnStride; }
  View part(int64_t row, int64_t column, int64_t height, int64_t width) const {
    return {at(row, column), std::min(height, rows - row), std::min(width, columns - column), rowStride,
            columnStride};
  }
};

// Where a product goes: c = a b, plus `bias` on each row if given, or plus c itself if `adds`.
struct Target {
  float* data;
  int64_t stride;
  const float* bias = nullptr;
  bool adds = false;

  // The same from one entry on. A later part of the sum is added to the earlier ones.
  Target at(int64_t row, int64_t column, bool isLater = false) const {
    return {data + row * stride + column, stride, bias ? bias + column : nullptr, adds || isLater};
  }
};

// Uninitialised floats, aligned for vectors.
class Buffer {
 public:
  explicit Buffer(int64_t size = 0) { reserve(size); }
  float* reserve(int64_t size);
  float* data() const { return data_; }

 private:
  std::unique_ptr<float[]> memory_;
  float* data_ = nullptr;
  int64_t size_ = 0;
};

// In 16-bit integers where rounded.h says so, and else in floats. A row's result does not depend on the other rows.
void multiply(View a, View b, Target c);

void multiplyFloats(View a, View b, Target c);

// A right-hand side laid out once for many products.
class Packed {
 public:
  explicit Packed(View b);
  void multiply(View a, Target c) const;

 private:
  int64_t rows_, columns_;
  Buffer panels_;
};

// Sums the rows of `x` into `sums`.
void sumRows(Matrix x, float* sums);
