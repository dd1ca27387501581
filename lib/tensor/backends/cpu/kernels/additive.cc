// Kernels of tensor/ops/additive.ts. Many queries share a span, so gradients are divided by columns.
#include "op.h"
#include "simd.h"
#include "threads.h"

constexpr float IMPOSSIBLE = -1e9;
constexpr int64_t COLUMNS = 128;

static int64_t longest(const std::vector<Span>& spans) {
  int32_t most = 0;
  for (const Span span : spans) most = std::max(most, span.count);
  return most;
}

KERNEL(AdditiveScores, "fffi", 1) {
  const Matrix queries = call[0], keys = call[1], v = call[2];
  const std::vector<Span> spans = call.spans(3, keys.rows);
  require(int64_t(spans.size()) == queries.rows, "a span for each query");
  require(keys.width == queries.width && v.size() == keys.width, "queries, keys and v of one width");
  const Matrix scores = call.output({queries.rows, longest(spans)});
  parallelFor(queries.rows, 4 * scores.width * keys.width, [&](int64_t n) {
    for (int k = 0; k < spans[n].count; k++) {
      const float* key = keys[spans[n].start + k];
      Floats sum{};
      along(keys.width, [&](Lanes i) { sum += i.load(v.data) * tanh(i.load(queries[n]) + i.load(key)); });
      scores[n][k] = total(sum);
    }
    std::fill(scores[n] + spans[n].count, scores[n] + scores.width, IMPOSSIBLE);
  });
}

KERNEL(AdditiveScoresGradient, "fffif", 3) {
  const Matrix queries = call[0], keys = call[1], v = call[2], dScores = call[4];
  const std::vector<Span> spans = call.spans(3, keys.rows);
  const Matrix dQueries = call.zeros({queries.rows, keys.width}), dKeys = call.zeros({keys.rows, keys.width});
  const Matrix dV = call.zeros({keys.width, 1});
  parallelBlocks(keys.width, COLUMNS, 4 * dScores.size(), [&](int64_t first, int64_t width) {
    for (int64_t n = 0; n < queries.rows; n++) {
      for (int k = 0; k < spans[n].count; k++) {
        const int64_t key = spans[n].start + k;
        const float d = dScores[n][k];
        along(width, [&](Lanes i) {
          i.first += first;
          const Floats t = tanh(i.load(queries[n]) + i.load(keys[key]));
          const Floats inner = d * i.load(v.data) * (1.f - t * t);
          i.add(dV.data, d * t);
          i.add(dQueries[n], inner);
          i.add(dKeys[key], inner);
        });
      }
    }
  });
}

// Outputs: the weighted sums, and the weights for the gradient.
KERNEL(Attend, "ffi", 2) {
  const Matrix scores = call[0], values = call[1];
  const std::vector<Span> spans = call.spans(2, values.rows);
  require(int64_t(spans.size()) == scores.rows && longest(spans) <= scores.width, "a score for each value");
  const Matrix y = call.zeros({scores.rows, values.width}), weights = call.zeros({scores.rows, scores.width});
  parallelFor(y.rows, scores.width * y.width, [&](int64_t n) {
    std::copy_n(scores[n], spans[n].count, weights[n]);
    softmax(weights[n], spans[n].count);
    for (int k = 0; k < spans[n].count; k++) {
      const float weight = weights[n][k], *value = values[spans[n].start + k];
      along(y.width, [&](Lanes i) { i.add(y[n], weight * i.load(value)); });
    }
  });
}

KERNEL(AttendGradient, "ffif", 2) {
  const Matrix weights = call[0], values = call[1], dy = call[3];
  const std::vector<Span> spans = call.spans(2, values.rows);
  const Matrix dScores = call.zeros({weights.rows, weights.width}), dValues = call.zeros({values.rows, dy.width});
  parallelFor(dy.rows, weights.width * dy.width, [&](int64_t n) {
    for (int k = 0; k < spans[n].count; k++) dScores[n][k] = dot(dy[n], values[spans[n].start + k], dy.width);
    softmaxGradient(dScores[n], weights[n], spans[n].count, 1);
  });
  parallelBlocks(dy.width, COLUMNS, weights.size(), [&](int64_t first, int64_t width) {
    for (int64_t n = 0; n < dy.rows; n++) {
      for (int k = 0; k < spans[n].count; k++) {
        const float weight = weights[n][k];
        along(width, [&](Lanes i) { i.add(dValues[spans[n].start + k] + first, weight * i.load(dy[n] + first)); });
      }
    }
  });
}
