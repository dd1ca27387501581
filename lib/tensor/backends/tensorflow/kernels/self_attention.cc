// Kernels of ../ops/self_attention.ts. Each head of each problem is a few small products, with no padding.
#include <cmath>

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
  // The head's attention weights after dropout, in `buffer`.
  View kept(Matrix weights, Matrix keep, Buffer& buffer) const {
    if (keep.size() == 0) return {in(weights), span.count, span.count, weights.width};
    float* y = buffer.reserve(span.count * span.count);
    for (int64_t t = 0; t < span.count; t++) {
      const float *p = in(weights) + t * weights.width, *k = in(keep) + t * keep.width;
      along(span.count, [&](Lanes i) { i.store(y + t * span.count, i.load(p) * i.load(k)); });
    }
    return {y, span.count, span.count, span.count};
  }
};

template <class Body>
void eachHead(const std::vector<Span>& spans, int64_t heads, Matrix qkv, Body body) {
  parallelFor(spans.size() * heads, 16 * qkv.size() / spans.size() / heads,
              [&](int64_t i) { body(Head{spans[i / heads], i % heads, heads}); });
}
}  // namespace

// Inputs: qkv, the dropout factors (or none), the spans, and {heads, longest}.
// Outputs: the result, and the weights for the gradient.
KERNEL(SelfAttention, "ffii", 2) {
  const Matrix qkv = call[0], keep = call[1];
  const std::vector<Span> spans = call.spans(2, qkv.rows);
  const int64_t heads = call[3].ints()[0], longest = call[3].ints()[1];
  for (const Span span : spans) require(span.count <= longest, "no span longer than the longest");
  require(qkv.width % (3 * heads) == 0, "a width that the heads divide");
  const Matrix y = call.output({qkv.rows, qkv.width / 3}), weights = call.output({qkv.rows, heads * longest});
  require(keep.size() == 0 || keep.size() == weights.size(), "a dropout factor for each weight");
  const float scale = 1 / std::sqrt(float(y.width / heads));
  eachHead(spans, heads, qkv, [&](Head head) {
    thread_local Buffer kept;
    multiply(head.of(qkv, 0, 3), head.of(qkv, 1, 3).transposed(), {head.in(weights), weights.width});
    for (int64_t t = 0; t < head.span.count; t++) {
      float* row = head.in(weights) + t * weights.width;
      along(head.span.count, [&](Lanes i) { i.store(row, i.load(row) * scale); });
      softmax(row, head.span.count);
    }
    multiply(head.kept(weights, keep, kept), head.of(qkv, 2, 3), {head.in(y), y.width});
  });
}

KERNEL(SelfAttentionGradient, "ffiiff", 1) {
  const Matrix qkv = call[0], keep = call[1], weights = call[4], dy = call[5], dQkv = call.outputLike(0);
  const int64_t heads = call[3].ints()[0];
  const float scale = 1 / std::sqrt(float(dy.width / heads));
  eachHead(call.spans(2, qkv.rows), heads, qkv, [&](Head head) {
    thread_local Buffer kept, buffer;
    const int64_t length = head.span.count;
    const Matrix dScores{buffer.reserve(length * length), length, length};
    multiply(head.kept(weights, keep, kept).transposed(), head.of(dy), {head.in(dQkv, 2, 3), qkv.width});
    multiply(head.of(dy), head.of(qkv, 2, 3).transposed(), {dScores.data, length});
    for (int64_t t = 0; t < length; t++) {
      if (keep.size()) {
        const float* factors = head.in(keep) + t * keep.width;
        along(length, [&](Lanes i) { i.store(dScores[t], i.load(dScores[t]) * i.load(factors)); });
      }
      softmaxGradient(dScores[t], head.in(weights) + t * weights.width, length, scale);
    }
    multiply(dScores, head.of(qkv, 1, 3), {head.in(dQkv, 0, 3), qkv.width});
    multiply(View(dScores).transposed(), head.of(qkv, 0, 3), {head.in(dQkv, 1, 3), qkv.width});
  });
}
