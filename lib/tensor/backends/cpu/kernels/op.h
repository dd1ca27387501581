// How a kernel is declared and called. Each kernel is the fast form of a portable definition in tensor/ops/,
// which documents it and which it is tested against.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "host.h"

// Rows start .. start + count of a matrix: one problem's tokens, say. Passed as pairs of integers.
struct Span {
  int32_t start, count;
};

// One call of a kernel.
class Call {
 public:
  Call(const Matrix* inputs, int count, Allocate allocate, void* context)
      : inputs_(inputs), count_(count), allocate_(allocate), context_(context) {}
  int inputs() const { return count_; }
  Matrix operator[](int input) const { return inputs_[input]; }
  // Input `input` as spans, checked to lie within `rows`.
  std::vector<Span> spans(int input, int64_t rows) const;
  // Allocates the next output, a vector or a matrix, uninitialised.
  Matrix output(std::initializer_list<int64_t> shape);
  Matrix outputLike(int input);
  Matrix zeros(std::initializer_list<int64_t> shape);

 private:
  Matrix allocate(int like, int rank, int64_t rows, int64_t width);
  const Matrix* inputs_;
  int count_;
  Allocate allocate_;
  void* context_;
};

// Fails the call, as a JavaScript error, unless `holds`. Not for use inside a parallel loop.
void require(bool holds, const char* expectation);

bool declare(Kernel kernel);

// The arguments are those of `Kernel` in host.h.
#define KERNEL(name, inputs, outputs)                                    \
  static void name(Call&);                                               \
  static bool name##Declared = declare({#name, inputs, outputs, name}); \
  static void name(Call& call)
