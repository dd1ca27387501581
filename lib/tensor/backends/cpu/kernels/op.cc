// The list of kernels, and the functions of host.h.
#include "op.h"

#include <cstring>
#include <stdexcept>
#include <string>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "rounded.h"
#include "threads.h"

static std::vector<Kernel>& kernels() {
  static std::vector<Kernel> all;
  return all;
}

bool declare(Kernel kernel) {
  kernels().push_back(kernel);
  return true;
}

void require(bool holds, const char* expectation) {
  if (!holds) throw std::runtime_error(std::string("Expected ") + expectation);
}

std::vector<Span> Call::spans(int input, int64_t rows) const {
  std::vector<Span> spans(inputs_[input].size() / 2);
  for (size_t i = 0; i < spans.size(); i++) {
    const Span span = spans[i] = {inputs_[input].ints()[2 * i], inputs_[input].ints()[2 * i + 1]};
    require(span.start >= 0 && span.count > 0 && span.start + span.count <= rows, "spans within the rows");
  }
  return spans;
}

Matrix Call::allocate(int like, int rank, int64_t rows, int64_t width) {
  require(rows <= INT32_MAX && width <= INT32_MAX, "an output whose sides fit in 32 bits");
  const Matrix matrix{allocate_(context_, like, rank, rows, width), rows, width};
  require(matrix.data || matrix.size() == 0, "enough memory for the output");
  return matrix;
}

Matrix Call::output(std::initializer_list<int64_t> shape) {
  return allocate(-1, shape.size(), shape.size() == 2 ? *shape.begin() : 1, shape.end()[-1]);
}

Matrix Call::outputLike(int input) { return allocate(input, 0, inputs_[input].rows, inputs_[input].width); }

Matrix Call::zeros(std::initializer_list<int64_t> shape) {
  const Matrix matrix = output(shape);
  if (matrix.size()) std::memset(matrix.data, 0, matrix.size() * sizeof(float));
  return matrix;
}

bool scr_start(int32_t threads, bool wantsRounding) {
#ifdef __GLIBC__
  // By default each large buffer is mapped afresh, and faulting its pages in costs as much as the op.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // The most that glibc allows.
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
  startThreads(threads);
  return roundProducts(wantsRounding);
}

const Kernel* scr_kernel(int32_t index) { return size_t(index) < kernels().size() ? &kernels()[index] : nullptr; }

const char* scr_run(const Kernel* kernel, const Matrix* inputs, int32_t count, Allocate allocate, void* context) {
  try {
    FlushDenormals flush;
    Call call(inputs, count, allocate, context);
    kernel->compute(call);
    return nullptr;
  } catch (const std::exception& error) {
    thread_local char reason[256];
    return std::strncpy(reason, error.what(), sizeof reason - 1);
  }
}

void scr_prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] uint64_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
}
