// Kernels of ../ops/norm.ts.
#include <cmath>

#include "op.h"
#include "simd.h"
#include "threads.h"

static float mean(const float* row, int64_t width) {
  Floats sum{};
  along(width, [&](Lanes i) { sum += i.load(row); });
  return total(sum) / width;
}

// Outputs: the result, and for the gradient the standardised rows and their inverse deviations.
KERNEL(LayerNorm, "ffff", 3) {
  const Matrix x = call[0], gain = call[1], bias = call[2];
  const float epsilon = call[3].data[0];
  require(gain.size() == x.width && bias.size() == x.width, "a gain and a bias for each column");
  const Matrix y = call.outputLike(0), standard = call.outputLike(0), scales = call.output({x.rows});
  parallelFor(x.rows, 4 * x.width, [&](int64_t row) {
    float* z = standard[row];
    const float centre = mean(x[row], x.width);
    along(x.width, [&](Lanes i) { i.store(z, i.load(x[row]) - centre); });
    const float scale = scales.data[row] = 1 / std::sqrt(dot(z, z, x.width) / x.width + epsilon);
    along(x.width, [&](Lanes i) {
      i.store(z, i.load(z) * scale);
      i.store(y[row], i.load(z) * i.load(gain.data) + i.load(bias.data));
    });
  });
}

KERNEL(LayerNormGradient, "ffff", 3) {
  const Matrix z = call[0], scales = call[1], gain = call[2], dy = call[3];
  const Matrix dx = call.outputLike(0), dGain = call.zeros({z.width}), dBias = call.zeros({z.width});
  parallelFor(z.rows, 4 * z.width, [&](int64_t row) {
    float* d = dx[row];
    along(z.width, [&](Lanes i) { i.store(d, i.load(dy[row]) * i.load(gain.data)); });
    const float centre = mean(d, z.width), slope = dot(d, z[row], z.width) / z.width;
    along(z.width, [&](Lanes i) { i.store(d, (i.load(d) - centre - i.load(z[row]) * slope) * scales.data[row]); });
  });
  for (int64_t row = 0; row < z.rows; row++) {
    along(z.width, [&](Lanes i) {
      i.add(dGain.data, i.load(dy[row]) * i.load(z[row]));
      i.add(dBias.data, i.load(dy[row]));
    });
  }
}
