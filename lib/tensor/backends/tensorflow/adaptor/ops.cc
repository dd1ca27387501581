// Registers the kernels of cpu/kernels/ as TensorFlow ops, through its stable C API.
#include <array>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "arena.h"
#include "host.h"

// libtensorflow exports these, but its packages leave out their headers.
extern "C" {
struct TF_OpKernelContext;
struct TF_Status;
struct TF_Tensor;
TF_Status* TF_NewStatus();
void TF_SetStatus(TF_Status*, int code, const char* message);
int TF_GetCode(const TF_Status*);
const char* TF_Message(const TF_Status*);
int TF_NumDims(const TF_Tensor*);
int64_t TF_Dim(const TF_Tensor*, int);
void* TF_TensorData(const TF_Tensor*);
void TF_DeleteTensor(TF_Tensor*);
int TF_NumInputs(TF_OpKernelContext*);
void TF_GetInput(TF_OpKernelContext*, int, TF_Tensor**, TF_Status*);
TF_Tensor* TF_AllocateOutput(TF_OpKernelContext*, int, int type, const int64_t*, int rank, size_t, TF_Status*);
TF_Tensor* TF_NewTensor(int type, const int64_t*, int rank, void*, size_t, void (*free)(void*, size_t, void*), void*);
void TF_SetOutput(TF_OpKernelContext*, int, const TF_Tensor*, TF_Status*);
void TF_OpKernelContext_Failure(TF_OpKernelContext*, TF_Status*);
void* TF_NewOpDefinitionBuilder(const char* name);
void TF_OpDefinitionBuilderAddAttr(void*, const char*);
void TF_OpDefinitionBuilderAddInput(void*, const char*);
void TF_OpDefinitionBuilderAddOutput(void*, const char*);
void TF_OpDefinitionBuilderSetIsStateful(void*, bool);
void TF_RegisterOpDefinition(void*, TF_Status*);
void* TF_NewKernelBuilder(const char* op, const char* device, void* (*create)(void*),
                          void (*compute)(void*, TF_OpKernelContext*), void (*destroy)(void*));
void TF_RegisterKernelBuilder(const char* name, void*, TF_Status*);
}

namespace {
constexpr int TF_FLOAT = 1, TF_INVALID_ARGUMENT = 3;
constexpr size_t LARGE_BYTES = 128 << 10, MOST_KERNELS = 64;

// From the kernels' library, which is loaded apart from this one.
decltype(&scr_kernel) kernelAt;
decltype(&scr_run) runKernel;

TF_Status* status() {
  thread_local TF_Status* status = TF_NewStatus();
  return status;
}

void check() {
  if (TF_GetCode(status()) != 0) throw std::runtime_error(TF_Message(status()));
}

Matrix asMatrix(TF_Tensor* tensor) {
  const int rank = TF_NumDims(tensor);
  Matrix matrix{static_cast<float*>(TF_TensorData(tensor)), 1, rank ? TF_Dim(tensor, rank - 1) : 1};
  for (int axis = 0; axis + 1 < rank; axis++) matrix.rows *= TF_Dim(tensor, axis);
  return matrix;
}

// The tensors of one call: its inputs, then the outputs made so far.
struct Tensors {
  TF_OpKernelContext* context;
  std::vector<TF_Tensor*> all;
  int outputs = 0;

  ~Tensors() {
    for (TF_Tensor* tensor : all) TF_DeleteTensor(tensor);
  }

  float* addOutput(const std::vector<int64_t>& shape) {
    const int rank = shape.size();
    size_t bytes = sizeof(float);
    for (const int64_t side : shape) bytes *= side;
    const auto giveBack = [](void* memory, size_t bytes, void*) { giveMemory(memory, bytes); };
    const bool isLarge = bytes >= LARGE_BYTES;
    TF_Tensor* tensor = isLarge ? TF_NewTensor(TF_FLOAT, shape.data(), rank, takeMemory(bytes), bytes, giveBack, nullptr)
                                : TF_AllocateOutput(context, outputs, TF_FLOAT, shape.data(), rank, bytes, status());
    if (isLarge) TF_SetOutput(context, outputs, tensor, status());
    check();
    outputs++;
    all.push_back(tensor);
    return static_cast<float*>(TF_TensorData(tensor));
  }
};

float* allocate(void* context, int32_t like, int32_t rank, int32_t rows, int32_t width) try {
  Tensors& tensors = *static_cast<Tensors*>(context);
  if (like < 0) return rank == 1 ? tensors.addOutput({width}) : tensors.addOutput({rows, width});
  std::vector<int64_t> shape(TF_NumDims(tensors.all[like]));
  for (size_t axis = 0; axis < shape.size(); axis++) shape[axis] = TF_Dim(tensors.all[like], axis);
  return tensors.addOutput(shape);
} catch (const std::exception&) {
  return nullptr;
}

void compute(const Kernel* kernel, TF_OpKernelContext* context) try {
  Tensors tensors{context, std::vector<TF_Tensor*>(TF_NumInputs(context))};
  std::vector<Matrix> inputs(tensors.all.size());
  for (size_t i = 0; i < inputs.size(); i++) {
    TF_GetInput(context, i, &tensors.all[i], status());
    check();
    inputs[i] = asMatrix(tensors.all[i]);
  }
  const char* failure = runKernel(kernel, inputs.data(), inputs.size(), allocate, &tensors);
  if (failure) throw std::runtime_error(failure);
} catch (const std::exception& error) {
  TF_SetStatus(status(), TF_INVALID_ARGUMENT, error.what());
  TF_OpKernelContext_Failure(context, status());
  TF_SetStatus(status(), 0, "");
}

// TensorFlow does not tell a function which op it serves, so each kernel gets a function of its own.
template <size_t index>
void computeAt(void*, TF_OpKernelContext* context) {
  compute(kernelAt(index), context);
}

template <size_t... index>
constexpr auto computeFunctions(std::index_sequence<index...>) {
  return std::array{&computeAt<index>...};
}

void registerOp(int index) {
  const Kernel& kernel = *kernelAt(index);
  const std::string name = std::string("Scr") + kernel.name;
  void* builder = TF_NewOpDefinitionBuilder(name.c_str());
  for (int i = 0; kernel.inputs[i]; i++) {
    const char letter = kernel.inputs[i];
    const char* type = letter == 'i' ? "int32" : letter == 'b' ? "bool" : letter == 'F' ? "N * float" : "float";
    if (letter == 'F') TF_OpDefinitionBuilderAddAttr(builder, "N: int");
    TF_OpDefinitionBuilderAddInput(builder, ("x" + std::to_string(i) + ": " + type).c_str());
  }
  for (int i = 0; i < kernel.outputs; i++) {
    TF_OpDefinitionBuilderAddOutput(builder, ("y" + std::to_string(i) + ": float").c_str());
  }
  TF_OpDefinitionBuilderSetIsStateful(builder, kernel.outputs == 0);
  TF_RegisterOpDefinition(builder, status());
  check();
  const auto function = computeFunctions(std::make_index_sequence<MOST_KERNELS>{}).at(index);
  TF_RegisterKernelBuilder(name.c_str(), TF_NewKernelBuilder(name.c_str(), "CPU", nullptr, function, nullptr), status());
  check();
}
}  // namespace

// Gives null, or the reason for failing.
EXPORT const char* scr_register(decltype(kernelAt) kernel, decltype(runKernel) run) try {
  if (kernelAt) return nullptr;  // A process may load the kit more than once, as a test run does.
  kernelAt = kernel;
  runKernel = run;
  for (int index = 0; kernelAt(index); index++) registerOp(index);
  return nullptr;
} catch (const std::exception& error) {
  static std::string reason = error.what();
  return reason.c_str();
}
