// Kernels of tensor/ops/self_attention.ts. Each head of each problem is a few small products, with no padding.
#include <cmath>

#include "dropout.h"
#include "product.h"
#include "simd.h"
#include "threads.h"

namespace {
// One head of one problem, as parts of the matrices that hold all of them.
struct Head {
  Span span;
  int64_t index, heads;

  // This head's columns of `x`, which has `parts` equal parts side by side: 3 for q, k and v.
  float* in(Matrix x, int part = 0, int parts = 1) const {
    return x[span.start] + (part * heads + index) * (x.width / parts / heads);
  }
  View of(Matrix x, int part = 0, int parts = 1) const {
    return {in(x, part, parts), span.count, x.width / parts / heads, x.width};
  }
  // A head's rows lie far apart, where the processor would not fetch them ahead by itself.
  void fetch(View part) const {
    for (int64_t t = 0; t < part.rows; t++) {
      for (int64_t j = 0; j < part.columns; j += 16) __builtin_prefetch(part.at(t, j), 0, 2);
    }
  }
  // Dropout's factors for one token's weights.
  const float* factors(const Drop& drop, Matrix weights, int64_t token) const {
    return drop.factors(span.start + token, index * (weights.width / heads), span.count);
  }
};

template <class Body>
void eachHead(const std::vector<Span>& spans, int64_t heads, Matrix qkv, Body body) {
  parallelFor(spans.size() * heads, 16 * qkv.size() / spans.size() / heads,
              [&](int64_t i) { body(Head{spans[i / heads], i % heads, heads}); });
}
}  // namespace

// Inputs: qkv, the spans, {heads, longest}, and the mask. Outputs: the result, and the weights for the gradient.
KERNEL(SelfAttention, "fiiiif", 2) {
  const Matrix qkv = call[0];
  const std::vector<Span> spans = call.spans(1, qkv.rows);
  const int64_t heads = call[2].ints()[0], longest = call[2].ints()[1];
  for (const Span span : spans) require(span.count <= longest, "no span longer than the longest");
  require(qkv.width % (3 * heads) == 0, "a width that the heads divide");
  const Matrix y = call.output({qkv.rows, qkv.width / 3}), weights = call.output({qkv.rows, heads * longest});
  const Drop drop(call, 3, weights.rows, weights.width);
  const float scale = 1 / std::sqrt(float(y.width / heads));
  eachHead(spans, heads, qkv, [&](Head head) {
    thread_local Buffer buffer;
    const int64_t length = head.span.count;
    const Matrix p{buffer.reserve(length * length), length, length};
    for (int part = 0; part < 3; part++) head.fetch(head.of(qkv, part, 3));
    multiplyFloats(head.of(qkv, 0, 3), head.of(qkv, 1, 3).transposed(), {p.data, length});
    for (int64_t t = 0; t < length; t++) {
      float* row = head.in(weights) + t * weights.width;
      along(length, [&](Lanes i) { i.store(p[t], i.load(p[t]) * scale); });
      softmax(p[t], length);
      along(length, [&](Lanes i) { i.store(row, i.load(p[t])); });
      if (!drop.isOn()) continue;
      const float* factors = head.factors(drop, weights, t);
      along(length, [&](Lanes i) { i.store(p[t], i.load(p[t]) * i.load(factors)); });
    }
    multiplyFloats(p, head.of(qkv, 2, 3), {head.in(y), y.width});
  });
}

KERNEL(SelfAttentionGradient, "fiiiifff", 1) {
  const Matrix qkv = call[0], weights = call[6], dy = call[7], dQkv = call.outputLike(0);
  const Drop drop(call, 3, weights.rows, weights.width);
  const int64_t heads = call[2].ints()[0];
  const float scale = 1 / std::sqrt(float(dy.width / heads));
  eachHead(call.spans(1, qkv.rows), heads, qkv, [&](Head head) {
    thread_local Buffer buffer;
    const int64_t length = head.span.count;
    const Matrix dScores{buffer.reserve(2 * length * length), length, length}, kept{dScores[length], length, length};
    head.fetch(head.of(dy));
    for (int part = 2; part >= 0; part--) head.fetch(head.of(qkv, part, 3));
    head.fetch({head.in(weights), length, length, weights.width});
    multiplyFloats(head.of(dy), head.of(qkv, 2, 3).transposed(), {dScores.data, length});
    for (int64_t t = 0; t < length; t++) {
      const float* p = head.in(weights) + t * weights.width;
      const float* factors = drop.isOn() ? head.factors(drop, weights, t) : nullptr;
      along(length, [&](Lanes i) {
        const Floats factor = factors ? i.load(factors) : splat(1);
        i.store(kept[t], i.load(p) * factor);
        i.store(dScores[t], i.load(dScores[t]) * factor);
      });
      softmaxGradient(dScores[t], p, length, scale);
    }
    multiplyFloats(View(kept).transposed(), head.of(dy), {head.in(dQkv, 2, 3), qkv.width});
    multiplyFloats(dScores, head.of(qkv, 1, 3), {head.in(dQkv, 0, 3), qkv.width});
    multiplyFloats(View(dScores).transposed(), head.of(qkv, 0, 3), {head.in(dQkv, 1, 3), qkv.width});
  });
}
