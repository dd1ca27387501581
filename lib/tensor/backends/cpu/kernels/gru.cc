// Kernels of tensor/ops/gru.ts. Each step multiplies only the sequences that are still running, and the
// weight's gradient is one product over all steps.
#include "product.h"
#include "simd.h"
#include "threads.h"

namespace {
constexpr int64_t CACHED_WEIGHTS = 64 * 1024;

// The sequences, longest first, so that those running at any step come first.
struct Schedule {
  std::vector<Span> spans;
  bool reversed;

  Schedule(std::vector<Span> unsorted, bool reversed) : spans(std::move(unsorted)), reversed(reversed) {
    require(!spans.empty(), "at least one sequence");
    std::stable_sort(spans.begin(), spans.end(), [](Span a, Span b) { return a.count > b.count; });
  }
  int steps() const { return spans[0].count; }
  int64_t running(int step) const {
    return std::partition_point(spans.begin(), spans.end(), [&](Span s) { return s.count > step; }) - spans.begin();
  }
  // Calls task(first, last) on all the sequences. If the weight fits in a core's cache, each thread gets its
  // own, with about as many tokens, so that none waits at each step. Otherwise they share each step's work.
  template <class Task>
  void share(int64_t tokens, int64_t weights, const Task& task) const {
    const int64_t groups = weights <= CACHED_WEIGHTS ? threadsFor(tokens * weights) : 1;
    if (groups == 1) return task(0, spans.size());
    std::vector<int64_t> ends(groups + 1);
    for (int64_t s = 0, seen = 0; s < int64_t(spans.size()); seen += spans[s++].count) {
      std::fill(ends.begin() + 1 + std::min(groups - 1, seen * groups / tokens), ends.end(), s + 1);
    }
    parallelFor(groups, tokens * weights, [&](int64_t group) { task(ends[group], ends[group + 1]); });
  }
  int64_t row(int64_t sequence, int step) const {
    return spans[sequence].start + (reversed ? spans[sequence].count - 1 - step : step);
  }
};
}  // namespace

// Inputs: the projected inputs, the weight, its bias, the spans, and {reversed, training}.
// Outputs: the states, and in training [r; z; n; W_n h + b_n] for the gradient.
KERNEL(Gru, "fffii", 2) {
  const Matrix x = call[0], weight = call[1], bias = call[2];
  const Schedule schedule(call.spans(3, x.rows), call[4].ints()[0]);
  const bool training = call[4].ints()[1];
  const int64_t d = weight.rows, sequences = schedule.spans.size();
  require(x.width == 3 * d && weight.width == 3 * d && bias.size() == 3 * d, "three gates of one width");
  const Matrix states = call.output({x.rows, d}), gates = call.output({training ? x.rows : 0, 4 * d});

  const Packed packed(weight);
  const Buffer memory(sequences * 4 * d);
  const Matrix h{memory.data(), sequences, d}, projected{memory.data() + h.size(), sequences, 3 * d};
  std::fill_n(h.data, h.size(), 0.f);
  schedule.share(x.rows, weight.size(), [&](int64_t first, int64_t last) {
    for (int step = 0; step < schedule.steps(); step++) {
      const int64_t running = std::min(last, schedule.running(step)) - first;
      if (running <= 0) break;
      if (step > 0) packed.multiply(View(h[first], running, d, d), {projected[first], 3 * d, bias.data});
      parallelFor(running, 24 * d, [&](int64_t own) {
        const int64_t s = first + own, row = schedule.row(s, step);
        const float *input = x[row], *state = step > 0 ? projected[s] : bias.data;
        const float* next = schedule.reversed ? input - 3 * d : input + 3 * d;
        along(d, [&](Lanes i) {
          for (int gate = 0; gate < 3; gate++) __builtin_prefetch(next + gate * d + i.first, 0, 2);
          const Floats r = sigmoid(i.load(input) + i.load(state));
          const Floats z = sigmoid(i.load(input + d) + i.load(state + d));
          const Floats candidate = i.load(state + 2 * d), n = tanh(i.load(input + 2 * d) + r * candidate);
          const Floats updated = n + z * (i.load(h[s]) - n);
          i.store(h[s], updated);
          i.store(states[row], updated);
          if (!training) return;
          i.store(gates[row], r);
          i.store(gates[row] + d, z);
          i.store(gates[row] + 2 * d, n);
          i.store(gates[row] + 3 * d, candidate);
        });
      });
    }
  });
}

// Outputs: the gradients of the projected inputs, the weight and the bias.
KERNEL(GruGradient, "fffiif", 3) {
  const Matrix states = call[0], gates = call[1], weight = call[2], dStates = call[5];
  const Schedule schedule(call.spans(3, states.rows), call[4].ints()[0]);
  const int64_t d = weight.rows, sequences = schedule.spans.size(), tokens = states.rows;
  const Matrix dx = call.output({tokens, 3 * d}), dWeight = call.output({d, 3 * d}), dBias = call.output({3 * d});

  const Packed packed(View(weight).transposed());
  const Buffer memory((sequences + 4 * tokens) * d);
  const Matrix dh{memory.data(), sequences, d};
  // Both are filled step by step, from the last.
  const Matrix before{dh.data + dh.size(), tokens, d}, dProjected{before.data + before.size(), tokens, 3 * d};
  std::fill_n(dh.data, dh.size(), 0.f);
  schedule.share(tokens, weight.size(), [&](int64_t first, int64_t last) {
    for (int64_t step = schedule.steps() - 1, done = 0; step >= 0; done += schedule.running(step--)) {
      const int64_t running = std::min(last, schedule.running(step)) - first;
      if (running <= 0) continue;
      parallelFor(running, 24 * d, [&](int64_t own) {
        const int64_t s = first + own, row = schedule.row(s, step);
        const float* saved = gates[row];
        float* dState = dProjected[done + s];
        along(d, [&](Lanes i) {
          const Floats r = i.load(saved), z = i.load(saved + d), n = i.load(saved + 2 * d);
          const Floats previous = step > 0 ? i.load(states[schedule.row(s, step - 1)]) : Floats{};
          const Floats dy = i.load(dh[s]) + i.load(dStates[row]), dn = dy * (1.f - z) * (1.f - n * n);
          const Floats dr = dn * i.load(saved + 3 * d) * r * (1.f - r), dz = dy * (previous - n) * z * (1.f - z);
          i.store(dx[row], dr);
          i.store(dx[row] + d, dz);
          i.store(dx[row] + 2 * d, dn);
          i.store(dState, dr);
          i.store(dState + d, dz);
          i.store(dState + 2 * d, dn * r);
          i.store(before[done + s], previous);
          i.store(dh[s], dy * z);
        });
      });
      if (step > 0) packed.multiply(View(dProjected[done + first], running, 3 * d, 3 * d), {dh[first], d, nullptr, true});
    }
  });
  multiply(View(before).transposed(), dProjected, {dWeight.data, 3 * d});
  sumRows(dProjected, dBias.data);
}
