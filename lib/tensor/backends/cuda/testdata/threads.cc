// Runs ../kernels/ unchanged on the processor. A block's threads are fibres. Each runs as far as it can before the
// next starts, so a missing barrier reads stale memory, and threads that wait at different barriers abort.
#undef _FORTIFY_SOURCE  // It forbids a jump to another stack.
#include <math.h>
#include <setjmp.h>
#include <ucontext.h>

#include <cstdio>
#include <cstring>
#include <tuple>

#include "stand_in.h"

enum State { RUNNING, AT_WARP_BARRIER, AT_BLOCK_BARRIER, DONE };
struct Fibre { jmp_buf place; State state; float offered[2]; unsigned shuffles; };

static struct { unsigned x; } blockIdx, threadIdx;
static Fibre fibres[1024];
static jmp_buf scheduler;
static const Body* running;

[[noreturn]] static void fail(const char* what) {
  fprintf(stderr, "The stand-in driver found %s.\n", what);
  abort();
}

__attribute__((noinline)) static void stop(State state) {
  if (!running) fail("a barrier in a kernel whose jobs are single threads");
  fibres[threadIdx.x].state = state;
  if (!_setjmp(fibres[threadIdx.x].place)) _longjmp(scheduler, 1);
}

static void __syncwarp() { stop(AT_WARP_BARRIER); }
static void __syncthreads() { stop(AT_BLOCK_BARRIER); }
static float __shfl_xor_sync(unsigned, float x, int offset) {
  const unsigned turn = fibres[threadIdx.x].shuffles++ % 2;
  fibres[threadIdx.x].offered[turn] = x;
  __syncwarp();
  return fibres[threadIdx.x ^ offset].offered[turn];
}
static float __int_as_float(int x) { float y; memcpy(&y, &x, 4); return y; }
static int __float_as_int(float x) { int y; memcpy(&y, &x, 4); return y; }
static void atomicAdd(int* sum, int x) { *sum += x; }

std::map<std::string, Kernel>& kernels() {
  static std::map<std::string, Kernel> all;
  return all;
}

template <class... Parameters>
static bool declare(std::string job, std::string name, void (*function)(Parameters...)) {
  kernels()[name] = {name, job != "thread", [=](void** arguments) -> Body {
    const std::tuple<Parameters...> values{*(Parameters*)*arguments++...};
    return [=] { std::apply(function, values); };
  }};
  return true;
}

#define __device__
#define __forceinline__ inline
#define KERNEL(job, name, ...)                                   \
  static void name(int count, __VA_ARGS__);                      \
  static const bool name##Declared = declare(#job, #name, name); \
  static void name(int count, __VA_ARGS__)

#include "all_kernels.h"

const unsigned THREADS_IN_BLOCK = BLOCK;

static void live() {
  for (;;) {
    stop(DONE);
    (*running)();
  }
}

__attribute__((noinline)) static void createFibre(unsigned thread) {
  static char stacks[BLOCK][1 << 16];
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = stacks[thread];
  context.uc_stack.ss_size = sizeof stacks[thread];
  makecontext(&context, live, 0);
  threadIdx.x = thread;
  if (!_setjmp(scheduler)) setcontext(&context);
}

__attribute__((noinline)) static State resume(unsigned thread) {
  threadIdx.x = thread;
  if (!_setjmp(scheduler)) _longjmp(fibres[thread].place, 1);
  return fibres[thread].state;
}

// Runs a warp to its end or to the block's next barrier.
static State advance(unsigned warp) {
  for (;;) {
    const State state = resume(warp * LANES);
    for (int lane = 1; lane < LANES; lane++) {
      if (resume(warp * LANES + lane) != state) fail("a warp whose lanes part at a barrier");
    }
    if (state != AT_WARP_BARRIER) return state;
  }
}

static void runBlock() {
  for (State state = RUNNING; state != DONE;) {
    state = advance(0);
    for (int warp = 1; warp < WARPS; warp++) {
      if (advance(warp) != state) fail("a block whose warps part at a barrier");
    }
  }
}

void run(const Kernel& kernel, unsigned blocks, const Body& body) {
  static unsigned created = 0;
  running = kernel.hasBarriers ? &body : nullptr;
  while (running && created < BLOCK) createFibre(created++);
  // From the last, since nothing may depend on the order of the blocks.
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) {
    if (running) runBlock();
    else for (threadIdx.x = 0; threadIdx.x < BLOCK; threadIdx.x++) body();
  }
}
