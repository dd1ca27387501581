// Kernels of tensor/ops/norm.ts.
#include <cmath>

#include "dropout.h"
#include "product.h"
#include "simd.h"
#include "threads.h"

static float mean(const float* row, int64_t width) {
  Floats sum{};
  along(width, [&](Lanes i) { sum += i.load(row); });
  return total(sum) / width;
}

// Inputs: x, the branch (or none), its mask, the gain, the bias and ε.
// Outputs: the result, and for the gradient the standardised rows and their inverse deviations.
KERNEL(AddNorm, "ffiiffff", 3) {
  const Matrix x = call[0], branch = call[1], gain = call[5], bias = call[6];
  const Drop drop(call, 2, x.rows, x.width);
  const float epsilon = call[7].data[0];
  require(gain.size() == x.width && bias.size() == x.width, "a gain and a bias for each column");
  require(branch.size() == 0 || branch.size() == x.size(), "a branch of the input's size");
  const Matrix y = call.outputLike(0), standard = call.outputLike(0), scales = call.output({x.rows});
  parallelFor(x.rows, 8 * x.width, [&](int64_t row) {
    float* z = standard[row];
    const float* factors = drop.isOn() ? drop.factors(row, 0, x.width) : nullptr;
    along(x.width, [&](Lanes i) {
      const Floats added = branch.size() ? i.load(branch[row]) : Floats{};
      i.store(z, i.load(x[row]) + (factors ? added * i.load(factors) : added));
    });
    const float centre = mean(z, x.width);
    along(x.width, [&](Lanes i) { i.store(z, i.load(z) - centre); });
    const float scale = scales.data[row] = 1 / std::sqrt(dot(z, z, x.width) / x.width + epsilon);
    along(x.width, [&](Lanes i) {
      i.store(z, i.load(z) * scale);
      i.store(y[row], i.load(z) * i.load(gain.data) + i.load(bias.data));
    });
  });
}

// Outputs: the gradients of x, the branch (empty without dropout, since it is then x's), the gain and the bias.
KERNEL(AddNormGradient, "fffiiff", 4) {
  const Matrix z = call[0], scales = call[1], gain = call[2], dy = call[6];
  const Drop drop(call, 3, z.rows, z.width);
  const Matrix dx = call.outputLike(0), dBranch = call.output({drop.isOn() ? z.rows : 0, z.width});
  const Matrix dGain = call.output({z.width}), dBias = call.output({z.width});
  // Each group of rows has sums of its own, so that the threads change no order of adding.
  constexpr int64_t GROUP = 32;
  const int64_t groups = (z.rows + GROUP - 1) / GROUP;
  const Buffer memory(2 * groups * z.width);
  const Matrix gains{memory.data(), groups, z.width}, biases{gains[groups], groups, z.width};
  parallelBlocks(z.rows, GROUP, 8 * z.width, [&](int64_t first, int64_t count) {
    float *ownGain = gains[first / GROUP], *ownBias = biases[first / GROUP];
    std::fill_n(ownGain, z.width, 0.f);
    std::fill_n(ownBias, z.width, 0.f);
    for (int64_t row = first; row < first + count; row++) {
      float* d = dx[row];
      along(z.width, [&](Lanes i) {
        __builtin_prefetch(z[row + 1] + i.first);
        __builtin_prefetch(dy[row + 1] + i.first);
        const Floats own = i.load(dy[row]);
        i.store(d, own * i.load(gain.data));
        i.add(ownGain, own * i.load(z[row]));
        i.add(ownBias, own);
      });
      const float centre = mean(d, z.width), slope = dot(d, z[row], z.width) / z.width;
      along(z.width, [&](Lanes i) { i.store(d, (i.load(d) - centre - i.load(z[row]) * slope) * scales.data[row]); });
      if (!drop.isOn()) continue;
      const float* factors = drop.factors(row, 0, z.width);
      along(z.width, [&](Lanes i) { i.store(dBranch[row], i.load(d) * i.load(factors)); });
    }
  });
  sumRows(gains, dGain.data);
  sumRows(biases, dBias.data);
}
