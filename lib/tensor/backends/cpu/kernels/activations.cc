// Kernels of tensor/ops/activations.ts.
#include "op.h"
#include "simd.h"
#include "threads.h"

KERNEL(Gate, "f", 1) {
  const Matrix x = call[0], y = call.output({x.rows, x.width / 2});
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    along(y.width, [&](Lanes i) { i.store(y[row], tanh(i.load(x[row])) * sigmoid(i.load(x[row] + y.width))); });
  });
}

KERNEL(GateGradient, "ff", 1) {
  const Matrix x = call[0], dy = call[1], dx = call.outputLike(0);
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    along(dy.width, [&](Lanes i) {
      const Floats t = tanh(i.load(x[row])), s = sigmoid(i.load(x[row] + dy.width)), d = i.load(dy[row]) * s;
      i.store(dx[row], d * (1.f - t * t));
      i.store(dx[row] + dy.width, d * t * (1.f - s));
    });
  });
}

// The standard normal distribution function, from formula 7.1.26 of Abramowitz and Stegun (error 1e-7).
// `bell` is exp(-x^2 / 2).
static INLINE Floats normalBelow(Floats x, Floats bell) {
  const Floats t = 1.f / (1.f + 0.3275911f * 0.70710678f * (x < 0.f ? -x : x));
  const Floats series =
      t * (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
  const Floats tail = 0.5f * series * bell;
  return x < 0.f ? tail : 1.f - tail;
}

KERNEL(Gelu, "f", 1) {
  const Matrix x = call[0], y = call.outputLike(0);
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    along(x.width, [&](Lanes i) {
      const Floats v = i.load(x[row]);
      i.store(y[row], v * normalBelow(v, exp(-0.5f * v * v)));
    });
  });
}

KERNEL(GeluGradient, "ff", 1) {
  const Matrix x = call[0], dy = call[1], dx = call.outputLike(0);
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    along(x.width, [&](Lanes i) {
      const Floats v = i.load(x[row]), bell = exp(-0.5f * v * v);
      i.store(dx[row], i.load(dy[row]) * (normalBelow(v, bell) + v * bell * 0.39894228f));
    });
  });
}
