// A host that makes one call of a kernel, so that a program for another processor can run under an emulator.
// It reads the inputs from standard input, and writes the outputs, or else the changed inputs. See arm64.ts.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "host.h"

// Each tensor follows its header: like, rank, rows and width, as `Allocate` has them, and its size in bytes.
using Header = std::array<int32_t, 5>;

struct Tensor {
  Header header;
  float* data;

  explicit Tensor(Header header)
      : header(header), data(static_cast<float*>(std::aligned_alloc(64, header[4] / 64 * 64 + 64))) {}
};

static std::vector<Tensor> inputs, outputs;

static float* allocate(void*, int32_t like, int32_t rank, int32_t rows, int32_t width) {
  return outputs.emplace_back(Header{like, rank, rows, width, 4 * rows * width}).data;
}

// Arguments: the kernel's name, and the number of threads.
int main(int, char** arguments) {
  if (scr_start(std::atoi(arguments[2]), true)) return std::fputs("Expected float32 products", stderr), 1;
  std::vector<Matrix> matrices;
  for (Header header; std::fread(&header, sizeof header, 1, stdin);) {
    const Tensor& input = inputs.emplace_back(header);
    if (std::fread(input.data, 1, header[4], stdin) != size_t(header[4])) return 1;
    matrices.push_back({input.data, header[2], header[3]});
  }
  int index = 0;
  while (std::strcmp(scr_kernel(index)->name, arguments[1]) != 0) index++;
  const char* failure = scr_run(scr_kernel(index), matrices.data(), matrices.size(), allocate, nullptr);
  if (failure) return std::fputs(failure, stderr), 1;
  for (const Tensor& tensor : outputs.empty() ? inputs : outputs) {
    std::fwrite(&tensor.header, sizeof tensor.header, 1, stdout);
    std::fwrite(tensor.data, 1, tensor.header[4], stdout);
  }
}
