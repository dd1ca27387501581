// Kernels of tensor/ops/rows.ts.
#include "op.h"
#include "simd.h"
#include "threads.h"

// Inputs: each row's table, its place in that table, and the tables.
KERNEL(Collect, "iiF", 1) {
  const int32_t *tables = call[0].ints(), *places = call[1].ints();
  const Matrix y = call.output({call[0].size(), call[2].width});
  for (int64_t row = 0; row < y.rows; row++) {
    const Matrix table = call[2 + tables[row]];
    require(places[row] >= 0 && places[row] < table.rows && table.width == y.width, "rows within their tables");
    std::memcpy(y[row], table[places[row]], y.width * sizeof(float));
  }
}

// Inputs: the table's height, where each row goes (-1 for nowhere), and the rows, in several matrices.
KERNEL(Scatter, "iiF", 1) {
  const Matrix table = call.zeros({call[0].ints()[0], call[2].width});
  const int32_t* place = call[1].ints();
  for (int input = 2; input < call.inputs(); input++) {
    const Matrix x = call[input];
    for (int64_t row = 0; row < x.rows; row++, place++) {
      if (*place >= 0) along(x.width, [&](Lanes i) { i.add(table[*place], i.load(x[row])); });
    }
  }
}

KERNEL(Beside, "F", 1) {
  int64_t width = 0;
  for (int input = 0; input < call.inputs(); input++) {
    require(call[input].rows == call[0].rows, "matrices of equal height");
    width += call[input].width;
  }
  const Matrix y = call.output({call[0].rows, width});
  parallelFor(y.rows, width, [&](int64_t row) {
    float* to = y[row];
    for (int input = 0; input < call.inputs(); to += call[input++].width) {
      std::memcpy(to, call[input][row], call[input].width * sizeof(float));
    }
  });
}

// Inputs: a matrix, and a span of its columns.
KERNEL(Columns, "fi", 1) {
  const Matrix x = call[0];
  const Span span = call.spans(1, x.width)[0];
  const Matrix y = call.output({x.rows, span.count});
  parallelFor(y.rows, y.width, [&](int64_t row) {
    std::memcpy(y[row], x[row] + span.start, y.width * sizeof(float));
  });
}
