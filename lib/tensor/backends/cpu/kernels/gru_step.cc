// Kernels of gruStep, in tensor/ops/gru.ts. x and s hold the input's and the state's parts of the gates r, z and n.
#include "op.h"
#include "simd.h"
#include "threads.h"

namespace {
struct StepGates {
  Floats r, z, sn, n;
};

INLINE StepGates gatesAt(Lanes i, const float* x, const float* s, int64_t d) {
  const Floats r = sigmoid(i.load(x) + i.load(s)), sn = i.load(s + 2 * d);
  return {r, sigmoid(i.load(x + d) + i.load(s + d)), sn, tanh(i.load(x + 2 * d) + r * sn)};
}

void checkSizes(Matrix x, Matrix s, Matrix h) {
  require(x.rows == h.rows && s.rows == h.rows && x.width == 3 * h.width && s.width == x.width,
          "three gates for each entry of the state");
}
}  // namespace

KERNEL(GruStep, "fff", 1) {
  const Matrix x = call[0], s = call[1], h = call[2], y = call.outputLike(2);
  checkSizes(x, s, h);
  parallelFor(h.rows, 8 * x.width, [&](int64_t row) {
    along(h.width, [&](Lanes i) {
      const StepGates g = gatesAt(i, x[row], s[row], h.width);
      i.store(y[row], g.n + g.z * (i.load(h[row]) - g.n));
    });
  });
}

KERNEL(GruStepGradient, "ffff", 3) {
  const Matrix x = call[0], s = call[1], h = call[2], dy = call[3];
  const Matrix dx = call.outputLike(0), ds = call.outputLike(1), dh = call.outputLike(2);
  checkSizes(x, s, h);
  const int64_t d = h.width;
  parallelFor(h.rows, 8 * x.width, [&](int64_t row) {
    along(d, [&](Lanes i) {
      const StepGates g = gatesAt(i, x[row], s[row], d);
      const Floats up = i.load(dy[row]), dn = up * (1.f - g.z) * (1.f - g.n * g.n);
      const Floats dr = dn * g.sn * g.r * (1.f - g.r), dz = up * (i.load(h[row]) - g.n) * g.z * (1.f - g.z);
      for (float* to : {dx[row], ds[row]}) i.store(to, dr), i.store(to + d, dz);
      i.store(dx[row] + 2 * d, dn);
      i.store(ds[row] + 2 * d, dn * g.r);
      i.store(dh[row], up * g.z);
    });
  });
}
