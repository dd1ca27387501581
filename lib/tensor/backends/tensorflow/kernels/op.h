// How a kernel is declared, and what it sees of TensorFlow. Each kernel is the fast form of a
// portable definition in tensor/ops/, which documents it and which it is tested against.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <vector>

struct TF_OpKernelContext;
struct TF_Tensor;

// A tensor as a row-major matrix. A vector is one row.
struct Matrix {
  float* data;
  int64_t rows, width;

  float* operator[](int64_t row) const { return data + row * width; }
  int64_t size() const { return rows * width; }
  const int32_t* ints() const { return reinterpret_cast<const int32_t*>(data); }
  const uint8_t* bools() const { return reinterpret_cast<const uint8_t*>(data); }
};

// Rows start .. start + count of a matrix: one problem's tokens, say. Passed as pairs of integers.
struct Span {
  int32_t start, count;
};

// One call of a kernel.
class Call {
 public:
  explicit Call(TF_OpKernelContext* context);
  ~Call();
  int inputs() const { return inputs_.size(); }
  Matrix operator[](int input) const { return inputs_[input]; }
  // Input `input` as spans, checked to lie within `rows`.
  std::vector<Span> spans(int input, int64_t rows) const;
  // Allocates the next output, uninitialised.
  Matrix output(std::initializer_list<int64_t> shape);
  Matrix outputLike(int input);
  Matrix zeros(std::initializer_list<int64_t> shape);

 private:
  Matrix allocate(const int64_t* shape, int rank);
  TF_OpKernelContext* context_;
  std::vector<TF_Tensor*> tensors_;
  std::vector<Matrix> inputs_;
  int outputs_ = 0;
};

// Fails the call, as a JavaScript error, unless `holds`. Not for use inside a parallel loop.
void require(bool holds, const char* expectation);

// `inputs` has a letter for each: f float, i int32, b bool, and F a list of floats.
bool declare(const char* name, const char* inputs, int outputs, void (*compute)(void*, TF_OpKernelContext*));
void run(void (*kernel)(Call&), TF_OpKernelContext* context);

#define KERNEL(name, inputs, outputs)                                                               \
  static void name(Call&);                                                                          \
  static bool name##Declared =                                                                      \
      declare("Scr" #name, inputs, outputs, [](void*, TF_OpKernelContext* c) { run(name, c); });    \
  static void name(Call& call)
