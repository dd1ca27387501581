// Kernels of ops/self_attention.ts. A row of qkv is [q ; k ; v], each `heads` × `size` wide, and `spans` has each
// row's own. The weights are [rows, heads, length], and one that dropout drops is stored negated, so that the
// mask is drawn only once.
#include "common.cuh"

struct alignas(16) Four { float entries[4]; };

// Of two heads' parts of rows. Each lane reads a row of its own, so a warp pays for every load 32 times over, however
// narrow it is. Where the size allows, and so aligns the parts, a load takes four entries.
INLINE float dot(const float* a, const float* b, int size) {
  float sum = 0;
  if (size % 4 != 0) {
    for (int i = 0; i < size; i++) sum += a[i] * b[i];
    return sum;
  }
  for (int i = 0; i < size / 4; i++) {
    const Four x = reinterpret_cast<const Four*>(a)[i], y = reinterpret_cast<const Four*>(b)[i];
    for (int k = 0; k < 4; k++) sum += x.entries[k] * y.entries[k];
  }
  return sum;
}

KERNEL(warp, selfAttention, float* y, float* weights, const float* qkv, const Span* spans, const Drop* drop,
       int heads, int size, int length) {
  WARP_JOB(i);
  const int row = i / heads, head = i % heads, width = heads * size, stride = 3 * width;
  const Span span = spans[row];
  const float* q = qkv + row * stride + head * size;
  const float* k = qkv + span.start * stride + width + head * size;
  const float* v = k + width;
  float* p = weights + i * length;

  BY_LANE(j, span.count) p[j] = dot(q, k + j * stride, size) / sqrtf(size);
  warpSoftmax(p, p, span.count);
  BY_LANE(j, span.count) {
    if (drop && !isKept(drop, row, head * length + j, heads * length)) p[j] = -p[j];
  }
  __syncwarp();
  BY_LANE(c, size) {
    float sum = 0;
    for (int j = 0; j < span.count; j++) sum += larger(p[j], 0) * v[j * stride + c];
    y[i * size + c] = sum * keptScale(drop);
  }
}

// The gradients of the scores and of q.
KERNEL(warp, selfAttentionQueryGradient, float* dQkv, float* dScores, const float* weights, const float* qkv,
       const float* dy, const Span* spans, int heads, int size, int length, float kept) {
  WARP_JOB(i);
  const int row = i / heads, head = i % heads, width = heads * size, stride = 3 * width;
  const Span span = spans[row];
  const float* k = qkv + span.start * stride + width + head * size;
  const float* v = k + width;
  const float* p = weights + i * length;
  float* ds = dScores + i * length;

  float expected = 0;
  BY_LANE(j, span.count) {
    ds[j] = p[j] < 0 ? 0 : kept * dot(dy + i * size, v + j * stride, size);
    expected += ds[j] * fabsf(p[j]);
  }
  expected = warpSum(expected);
  BY_LANE(j, span.count) ds[j] = fabsf(p[j]) * (ds[j] - expected) / sqrtf(size);
  __syncwarp();
  BY_LANE(c, size) {
    float sum = 0;
    for (int j = 0; j < span.count; j++) sum += ds[j] * k[j * stride + c];
    dQkv[row * stride + head * size + c] = sum;
  }
}

// The gradients of k and v, from all the rows of the span.
KERNEL(thread, selfAttentionKeyGradient, float* dQkv, const float* dScores, const float* weights,
       const float* qkv, const float* dy, const Span* spans, int heads, int size, int length, float kept) {
  THREAD_JOB(i);
  const int width = heads * size, stride = 3 * width, row = i / width, column = i % width;
  const Span span = spans[row];
  float dk = 0, dv = 0;
  for (int query = span.start; query < span.start + span.count; query++) {
    const int at = (query * heads + column / size) * length + row - span.start;
    dk += dScores[at] * qkv[query * stride + column];
    dv += larger(weights[at], 0) * dy[query * width + column];
  }
  dQkv[row * stride + width + column] = dk;
  dQkv[row * stride + 2 * width + column] = dv * kept;
}
