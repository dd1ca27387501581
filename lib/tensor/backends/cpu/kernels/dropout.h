// Dropout's mask, for any kernel that draws it. It has the same numbers as tensor/philox.ts and as TensorFlow.
#pragma once
#include "op.h"

class Drop {
 public:
  // From three inputs: each row's place in the stream, the stream's four words, and the rate, which may be 0.
  Drop(const Call& call, int firstInput, int64_t rows, int64_t width);
  bool isOn() const { return rate_ > 0; }
  // The factors of `count` columns of a row from `column` on, valid until this thread's next call.
  const float* factors(int64_t row, int64_t column, int64_t count) const;

 private:
  const int32_t* keys_;
  const uint32_t* stream_;
  float rate_;
  int64_t width_;
};
