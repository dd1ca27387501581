// A pool whose caller works too and never waits for a sleeping worker, so a busy machine costs little.
#include "threads.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace {
constexpr int64_t LEAST_OPERATIONS = 100'000;
// The next op usually comes within microseconds, and waking a thread takes longer.
constexpr auto SPIN = std::chrono::microseconds(500);

struct Pool {
  int threads = 1;
  const std::function<void(int)>* task = nullptr;
  std::atomic<int> unclaimed{0}, unfinished{0}, sleepers{0};
  std::mutex caller, sleep;
  std::condition_variable wake;
};

Pool& pool = *new Pool;  // Never destroyed: the workers outlive main().
thread_local bool inLoop = false;

void work() {
  for (int left = pool.unclaimed; left > 0;) {
    if (!pool.unclaimed.compare_exchange_weak(left, left - 1)) continue;
    (*pool.task)(left - 1);
    pool.unfinished--;
    left = pool.unclaimed;
  }
}

void serve() {
  FlushDenormals flush;
  inLoop = true;
  for (;; work()) {
    const auto bedtime = std::chrono::steady_clock::now() + SPIN;
    while (pool.unclaimed == 0 && std::chrono::steady_clock::now() < bedtime) std::this_thread::yield();
    if (pool.unclaimed > 0) continue;
    std::unique_lock<std::mutex> lock(pool.sleep);
    pool.sleepers++;
    pool.wake.wait(lock, [] { return pool.unclaimed > 0; });
    pool.sleepers--;
  }
}
}  // namespace

void startThreads(int count) {
  for (; pool.threads < count; pool.threads++) std::thread(serve).detach();
}

int threadsFor(int64_t operations) { return inLoop || operations < LEAST_OPERATIONS ? 1 : pool.threads; }

void shareTasks(int count, const std::function<void(int)>& task) {
  std::lock_guard<std::mutex> alone(pool.caller);
  pool.task = &task;
  pool.unfinished = count;
  pool.unclaimed = count;
  if (pool.sleepers > 0) {
    std::lock_guard<std::mutex> lock(pool.sleep);
    pool.wake.notify_all();
  }
  inLoop = true;
  work();
  inLoop = false;
  while (pool.unfinished > 0) std::this_thread::yield();
}
