// Registers the kernels as TensorFlow ops, through its stable C API.
#include "op.h"

#include <cstring>
#include <stdexcept>
#include <string>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "arena.h"
#include "rounded.h"
#include "threads.h"

// libtensorflow exports these, but its packages leave out their headers.
extern "C" {
struct TF_Status;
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
// The most that glibc will serve from memory that it has used before.
constexpr size_t REUSED_BYTES = 32 << 20;
constexpr size_t LARGE_BYTES = 128 << 10;

struct Declaration {
  const char *name, *inputs;
  int outputs;
  void (*compute)(void*, TF_OpKernelContext*);
};

std::vector<Declaration>& declarations() {
  static std::vector<Declaration> all;
  return all;
}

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

void registerOp(const Declaration& op) {
  void* builder = TF_NewOpDefinitionBuilder(op.name);
  for (int i = 0; op.inputs[i]; i++) {
    const char letter = op.inputs[i];
    const char* type = letter == 'i' ? "int32" : letter == 'b' ? "bool" : letter == 'F' ? "N * float" : "float";
    if (letter == 'F') TF_OpDefinitionBuilderAddAttr(builder, "N: int");
    TF_OpDefinitionBuilderAddInput(builder, ("x" + std::to_string(i) + ": " + type).c_str());
  }
  for (int i = 0; i < op.outputs; i++) {
    TF_OpDefinitionBuilderAddOutput(builder, ("y" + std::to_string(i) + ": float").c_str());
  }
  TF_OpDefinitionBuilderSetIsStateful(builder, op.outputs == 0);
  TF_RegisterOpDefinition(builder, status());
  check();
  TF_RegisterKernelBuilder(op.name, TF_NewKernelBuilder(op.name, "CPU", nullptr, op.compute, nullptr), status());
  check();
}
}  // namespace

Call::Call(TF_OpKernelContext* context) : context_(context), tensors_(TF_NumInputs(context)) {
  for (size_t i = 0; i < tensors_.size(); i++) {
    TF_GetInput(context, i, &tensors_[i], status());
    check();
    inputs_.push_back(asMatrix(tensors_[i]));
  }
}

Call::~Call() {
  for (TF_Tensor* tensor : tensors_) TF_DeleteTensor(tensor);
}

std::vector<Span> Call::spans(int input, int64_t rows) const {
  std::vector<Span> spans(inputs_[input].size() / 2);
  for (size_t i = 0; i < spans.size(); i++) {
    const Span span = spans[i] = {inputs_[input].ints()[2 * i], inputs_[input].ints()[2 * i + 1]};
    require(span.start >= 0 && span.count > 0 && span.start + span.count <= rows, "spans within the rows");
  }
  return spans;
}

Matrix Call::allocate(const int64_t* shape, int rank) {
  size_t bytes = sizeof(float);
  for (int axis = 0; axis < rank; axis++) bytes *= shape[axis];
  const auto giveBack = [](void* memory, size_t bytes, void*) { giveMemory(memory, bytes); };
  const bool isLarge = bytes >= LARGE_BYTES;
  TF_Tensor* tensor = isLarge ? TF_NewTensor(TF_FLOAT, shape, rank, takeMemory(bytes), bytes, giveBack, nullptr)
                              : TF_AllocateOutput(context_, outputs_, TF_FLOAT, shape, rank, bytes, status());
  if (isLarge) TF_SetOutput(context_, outputs_, tensor, status());
  check();
  outputs_++;
  tensors_.push_back(tensor);
  return asMatrix(tensor);
}

Matrix Call::output(std::initializer_list<int64_t> shape) { return allocate(shape.begin(), shape.size()); }

Matrix Call::outputLike(int input) {
  std::vector<int64_t> shape(TF_NumDims(tensors_[input]));
  for (size_t axis = 0; axis < shape.size(); axis++) shape[axis] = TF_Dim(tensors_[input], axis);
  return allocate(shape.data(), shape.size());
}

Matrix Call::zeros(std::initializer_list<int64_t> shape) {
  const Matrix matrix = output(shape);
  if (matrix.size()) std::memset(matrix.data, 0, matrix.size() * sizeof(float));
  return matrix;
}

void require(bool holds, const char* expectation) {
  if (!holds) throw std::runtime_error(std::string("Expected ") + expectation);
}

bool declare(const char* name, const char* inputs, int outputs, void (*compute)(void*, TF_OpKernelContext*)) {
  declarations().push_back({name, inputs, outputs, compute});
  return true;
}

void run(void (*kernel)(Call&), TF_OpKernelContext* context) {
  try {
    FlushDenormals flush;
    Call call(context);
    kernel(call);
  } catch (const std::exception& error) {
    TF_SetStatus(status(), TF_INVALID_ARGUMENT, error.what());
    TF_OpKernelContext_Failure(context, status());
    TF_SetStatus(status(), 0, "");
  }
}

// Whether large products are now taken in 16-bit integers, which needs the processor's help.
extern "C" bool scr_round_products(bool isWanted) { return roundProducts(isWanted); }

// Gives null, or the reason for failing.
extern "C" const char* scr_start(int threads) {
  static bool started = false;  // A process may load the kit more than once, as a test run does.
  if (started) return nullptr;
#ifdef __GLIBC__
  // By default each large tensor is mapped afresh, and faulting its pages in costs as much as the op.
  mallopt(M_MMAP_THRESHOLD, REUSED_BYTES);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
  try {
    for (const Declaration& op : declarations()) registerOp(op);
    startThreads(threads);
    started = true;
    return nullptr;
  } catch (const std::exception& error) {
    static std::string reason = error.what();
    return reason.c_str();
  }
}
