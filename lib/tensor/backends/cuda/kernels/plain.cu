// TensorFlow.js's own ops, for ../plain.ts. A boolean is the float 0 or 1, and an integer is only ever moved.
#include "common.cuh"

// ../program.ts reads the names in these two lists.
enum class Map {
  Copy, Fill, Neg, Abs, Sign, Exp, Log, Log1p, Sqrt, Rsqrt, Square, Reciprocal, Tanh, Sigmoid, Softplus, Erf,
  Relu, LeakyRelu, Step, ClipByValue, LogicalNot, IsNonZero, ToFloat, ToInt, Add, Sub, Multiply, RealDiv, Pow,
  Maximum, Minimum, SquaredDifference, Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual, Select
};
enum class Reduce { Sum, Mean, Max, Min };

INLINE float apply(Map op, float a, float b, float c, float alpha, float beta) {
  switch (op) {
    case Map::Copy: return a;
    case Map::Fill: return alpha;
    case Map::Neg: return -a;
    case Map::Abs: return fabsf(a);
    case Map::Sign: return float(a > 0) - float(a < 0);
    case Map::Exp: return expf(a);
    case Map::Log: return logf(a);
    case Map::Log1p: return log1pf(a);
    case Map::Sqrt: return sqrtf(a);
    case Map::Rsqrt: return 1 / sqrtf(a);
    case Map::Square: return a * a;
    case Map::Reciprocal: return 1 / a;
    case Map::Tanh: return tanhf(a);
    case Map::Sigmoid: return sigmoid(a);
    case Map::Softplus: return larger(a, 0) + log1pf(expf(-fabsf(a)));
    case Map::Erf: return erff(a);
    case Map::Relu: return larger(a, 0);
    case Map::LeakyRelu: return a < 0 ? alpha * a : a;
    case Map::Step: return a != a ? a : a > 0 ? 1 : alpha;
    case Map::ClipByValue: return smaller(larger(a, alpha), beta);
    case Map::LogicalNot: return a == 0;
    case Map::IsNonZero: return a != 0;
    case Map::ToFloat: return float(__float_as_int(a));
    case Map::ToInt: return __int_as_float(int(a));
    case Map::Add: return a + b;
    case Map::Sub: return a - b;
    case Map::Multiply: return a * b;
    case Map::RealDiv: return a / b;
    case Map::Pow: return powf(a, b);
    case Map::Maximum: return larger(a, b);
    case Map::Minimum: return smaller(a, b);
    case Map::SquaredDifference: return (a - b) * (a - b);
    case Map::Equal: return a == b;
    case Map::NotEqual: return a != b;
    case Map::Greater: return a > b;
    case Map::GreaterEqual: return a >= b;
    case Map::Less: return a < b;
    case Map::LessEqual: return a <= b;
    case Map::Select: return a != 0 ? b : c;
  }
  return 0;
}

KERNEL(thread, copy, int* y, const int* x) {
  THREAD_JOB(i);
  y[i] = x[i];
}

// One axis of the output, and how far each operand moves along it.
struct Axis { int size, strides[3]; };

// y = op(a, b, c). An operand that the op lacks is null. With no axes, the operands are laid out as y is.
KERNEL(thread, map, float* y, const float* a, const float* b, const float* c, const Axis* axes, int rank,
       Map op, float alpha, float beta) {
  THREAD_JOB(i);
  int at[3] = {i, i, i};
  if (axes) {
    at[0] = at[1] = at[2] = 0;
    for (int axis = rank - 1, rest = i; axis >= 0; rest /= axes[axis--].size) {
      for (int k = 0; k < 3; k++) at[k] += rest % axes[axis].size * axes[axis].strides[k];
    }
  }
  y[i] = apply(op, a ? a[at[0]] : 0, b ? b[at[1]] : 0, c ? c[at[2]] : 0, alpha, beta);
}

// The first stage for a long axis: x [outer, length, inner] becomes y [outer, parts, inner]. Part p takes the
// entries p, p + parts, and so on, so neighbouring threads read neighbouring numbers whatever `inner` is.
KERNEL(thread, reduceToParts, float* y, const float* x, int length, int parts, int inner, Reduce op) {
  THREAD_JOB(i);
  const float* first = x + i / (parts * inner) * length * inner + i % inner;
  const int part = i / inner % parts;
  float result = first[part * inner];
  for (int j = part + parts; j < length; j += parts) {
    const float next = first[j * inner];
    result = op == Reduce::Max ? larger(result, next) : op == Reduce::Min ? smaller(result, next) : result + next;
  }
  y[i] = result;
}

// Reduces the middle axis of x [outer, length, inner]. A mean is over `terms`, which a first stage may have summed.
KERNEL(warp, reduce, float* y, const float* x, int length, int inner, int terms, Reduce op) {
  WARP_JOB(i);
  const float* first = x + i / inner * length * inner + i % inner;
  float result;
  if (op == Reduce::Sum || op == Reduce::Mean) {
    float sum = 0;
    BY_LANE(j, length) sum += first[j * inner];
    result = warpSum(sum) / (op == Reduce::Mean ? terms : 1);
  } else {
    const float sign = op == Reduce::Max ? 1 : -1;
    float most = -infinity();
    BY_LANE(j, length) most = larger(most, sign * first[j * inner]);
    result = sign * warpMax(most);
  }
  if (isFirstLane()) y[i] = result;
}

KERNEL(warp, softmax, float* y, const float* x, int width) {
  WARP_JOB(row);
  warpSoftmax(y + row * width, x + row * width, width);
}

KERNEL(thread, addAll, float* y, const float* const* terms, int termCount) {
  THREAD_JOB(i);
  float sum = terms[0][i];
  for (int term = 1; term < termCount; term++) sum += terms[term][i];
  y[i] = sum;
}

// Entry i of a matrix whose columns are those of `parts`, side by side. Null where that part is null.
INLINE float* entryOf(float* const* parts, const Span* columns, int i, int width) {
  const int row = i / width, column = i % width;
  int part = 0;
  while (column >= columns[part].start + columns[part].count) part++;
  return parts[part] ? parts[part] + row * columns[part].count + column - columns[part].start : nullptr;
}

KERNEL(thread, join, float* whole, float* const* parts, const Span* columns, int width, float padding) {
  THREAD_JOB(i);
  const float* entry = entryOf(parts, columns, i, width);
  whole[i] = entry ? *entry : padding;
}

KERNEL(thread, split, const float* whole, float* const* parts, const Span* columns, int width) {
  THREAD_JOB(i);
  *entryOf(parts, columns, i, width) = whole[i];
}
