// Kernels of tensor/ops/adapted.ts. Both directions have the form x W + (x A) B.
#include "rounded.h"

namespace {
// c = x W + h B, with h = x A. Where products with W are rounded, `weight` holds what RoundWeight gave.
void lowRankSum(View x, View weight, View a, View b, Matrix h, Target c) {
  require(x.columns == a.rows && a.columns == b.rows && a.rows * a.columns > 0, "an adapter that fits the input");
  if (!isRounded(a.rows, b.columns)) {
    require(weight.rows == a.rows && weight.columns == b.columns, "a weight of the adapter's size");
    multiply(x, a, {h.data, h.width});
    multiply(x, weight, c);
    return multiply(h, b, c.at(0, 0, true));
  }
  const RoundedColumns w{weight.data, a.rows, b.columns};
  require(weight.rows * weight.columns == w.size(), "a rounded weight of the adapter's size");
  thread_local Buffer xMemory, hMemory, aMemory, bMemory;
  const RoundedRows left(x, xMemory);
  multiplyRounded({{left, roundColumns(a, aMemory)}}, {h.data, h.width});
  multiplyRounded({{left, w}, {RoundedRows(h, hMemory), roundColumns(b, bMemory)}}, c);
}
}  // namespace

// Inputs: x, W, the bias, A and B. Outputs: the result, and x A for the gradient.
KERNEL(Adapted, "fffff", 2) {
  const Matrix x = call[0], weight = call[1], bias = call[2], a = call[3], b = call[4];
  require(bias.size() == b.width, "a bias for each column of the weight");
  const Matrix y = call.output({x.rows, b.width}), h = call.output({x.rows, a.width});
  lowRankSum(x, weight, a, b, h, {y.data, y.width, bias.data});
}

// Inputs: x, W (rounded transposed), x A, A, B and dy. Outputs: the gradients of x, the bias, A and B.
KERNEL(AdaptedGradient, "ffffff", 4) {
  const Matrix x = call[0], weight = call[1], h = call[2], a = call[3], b = call[4], dy = call[5];
  require(x.rows > 0, "at least one row");
  const int64_t rank = a.width;
  const Matrix dx = call.outputLike(0), dBias = call.output({b.width}), dA = call.outputLike(3), dB = call.outputLike(4);
  thread_local Buffer memory;
  const Matrix dh{memory.reserve(x.rows * (2 * rank + 1) + std::max(x.width, dy.width) * (rank + 1)), x.rows, rank};
  const Matrix withOnes{dh[x.rows], x.rows, rank + 1};
  float* wide = withOnes[x.rows];
  lowRankSum(dy, View(weight).transposed(), View(b).transposed(), View(a).transposed(), dh, {dx.data, dx.width});

  // A column of ones beside h gives the bias's gradient below B's, from the same reading of dy.
  for (int64_t t = 0; t < x.rows; t++) *std::copy_n(h[t], rank, withOnes[t]) = 1;
  multiply(View(withOnes).transposed(), dy, {wide, dy.width});
  std::copy_n(wide, dB.size(), dB.data);
  std::copy_n(wide + dB.size(), dBias.size(), dBias.data);

  // A's is taken transposed, since a wide result fills the tiles and x is then read as it lies.
  multiply(View(dh).transposed(), x, {wide, x.width});
  for (int64_t i = 0; i < x.width; i++) {
    for (int64_t r = 0; r < rank; r++) dA[i][r] = wide[r * x.width + i];
  }
}
