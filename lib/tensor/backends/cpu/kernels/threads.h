// Parallel loops. Work is only ever divided between outputs, never within one sum, so results do not
// depend on the number of threads.
#pragma once
#include <algorithm>
#include <cstdint>
#include <functional>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

void startThreads(int count);

// The threads that a loop of about `operations` arithmetic operations should use: 1 within another loop.
int threadsFor(int64_t operations);

// Calls task(0) .. task(count - 1), shared among all threads.
void shareTasks(int count, const std::function<void(int)>& task);

// Calls body(i) for each i below `count`. One call costs about `operations`.
template <class Body>
void parallelFor(int64_t count, int64_t operations, Body body) {
  const int threads = threadsFor(count * operations);
  if (threads == 1 || count == 1) {
    for (int64_t i = 0; i < count; i++) body(i);
    return;
  }
  const int tasks = std::min<int64_t>(count, 8 * threads);
  shareTasks(tasks, [&](int task) {
    for (int64_t i = count * task / tasks; i < count * (task + 1) / tasks; i++) body(i);
  });
}

// Calls body(first, count) on blocks that cover `size` elements.
template <class Body>
void parallelBlocks(int64_t size, int64_t block, int64_t operations, Body body) {
  parallelFor((size + block - 1) / block, block * operations,
              [&](int64_t i) { body(i * block, std::min(block, size - i * block)); });
}

// Treats denormal numbers as zero while in scope. Decayed momenta reach them, and they are very slow.
struct FlushDenormals {
#ifdef __SSE__
  const unsigned before = _mm_getcsr();
  FlushDenormals() { _mm_setcsr(before | 0x8040); }
  ~FlushDenormals() { _mm_setcsr(before); }
#else
  FlushDenormals() {}
#endif
};
