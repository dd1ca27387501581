// Kernels of tensor/ops/linear.ts.
#include "rounded.h"

static void linear(Call& call, const float* bias) {
  const Matrix x = call[0], weight = call[1];
  require(x.width == weight.rows && x.width > 0, "a row of the weight for each column of the input");
  multiply(x, weight, {call.output({x.rows, weight.width}).data, weight.width, bias});
}

KERNEL(Linear, "ff", 1) { linear(call, nullptr); }

KERNEL(Affine, "fff", 1) {
  require(call[2].size() == call[1].width, "a bias for each column of the weight");
  linear(call, call[2].data);
}

// Inputs: a weight, and {transposed}. The output is empty if products with it are not rounded.
KERNEL(RoundWeight, "fi", 1) {
  const View weight = call[1].ints()[0] ? View(call[0]).transposed() : View(call[0]);
  if (!isRounded(weight.rows, weight.columns)) return void(call.output({0}));
  roundColumns(weight, call.output({RoundedColumns{nullptr, weight.rows, weight.columns}.size()}).data);
}

// Inputs: x, what RoundWeight gave, its {width}, and a bias or none.
KERNEL(RoundedLinear, "ffif", 1) {
  const Matrix x = call[0], bias = call[3];
  const RoundedColumns weight{call[1].data, x.width, call[2].ints()[0]};
  require(call[1].size() == weight.size(), "a rounded weight of the input's size");
  thread_local Buffer left;
  multiplyRounded({{RoundedRows(x, left), weight}},
                  {call.output({x.rows, weight.columns}).data, weight.columns, bias.size() ? bias.data : nullptr});
}

KERNEL(LinearInputGradient, "ff", 1) {
  const Matrix dy = call[0], weight = call[1];
  multiply(dy, View(weight).transposed(), {call.output({dy.rows, weight.rows}).data, weight.rows});
}

KERNEL(LinearWeightGradient, "ff", 1) {
  const Matrix x = call[0], dy = call[1];
  require(x.rows > 0, "at least one row");
  multiply(View(x).transposed(), dy, {call.output({x.width, dy.width}).data, dy.width});
}

KERNEL(SumRows, "f", 1) { sumRows(call[0], call.output({call[0].width}).data); }
