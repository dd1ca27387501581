// All that a host sees of the kernels. A host is a backend that owns the tensors' memory: TensorFlow, or
// WebAssembly's heap. The interface is plain C, so one compiled library serves both.
#pragma once
#include <cstdint>

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C"
#endif

// A tensor as a row-major matrix. A vector is one row.
struct Matrix {
  float* data;
  int64_t rows, width;

  float* operator[](int64_t row) const { return data + row * width; }
  int64_t size() const { return rows * width; }
  const int32_t* ints() const { return reinterpret_cast<const int32_t*>(data); }
  const uint8_t* bools() const { return reinterpret_cast<const uint8_t*>(data); }
};

class Call;

struct Kernel {
  const char* name;
  // A letter for each input: f float, i int32, b bool, and F a list of floats, which comes last.
  const char* inputs;
  // All are floats. A kernel with none changes its inputs in place.
  int32_t outputs;
  void (*compute)(Call&);
};

// Makes a call's next output, aligned to 64 bytes, or gives null if it cannot. The output has the shape of the input
// `like` or, if that is -1, of a vector (rank 1) or a matrix (rank 2).
using Allocate = float* (*)(void* context, int32_t like, int32_t rank, int32_t rows, int32_t width);

// Says whether large products will be taken in 16-bit integers, which needs the processor's help.
EXPORT bool scr_start(int32_t threads, bool wantsRounding);

// Null past the last one.
EXPORT const Kernel* scr_kernel(int32_t index);

// Gives null, or the reason for failing.
EXPORT const char* scr_run(const Kernel* kernel, const Matrix* inputs, int32_t count, Allocate allocate, void* context);

// Asks for huge pages, which fault in faster and spare the address cache. Only Linux takes the advice.
EXPORT void scr_prefer_huge_pages(void* start, uint64_t bytes);
