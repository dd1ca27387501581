// NVIDIA's driver and cuBLAS on the processor, compiled against NVIDIA's own declarations. Like a card, it does
// its work late: nothing runs until a call waits for it. New memory is NaN. These variables shape the machine:
//
//   STAND_IN_CARDS      each card's free megabytes, such as 4000,8000. By default, one card of 16000
//   STAND_IN_VERSION    the driver's CUDA version, such as 11040
//   STAND_IN_SM         the cards' architecture, such as 75
//   STAND_IN_SKIP       a kernel that does nothing, or "all" to count and time the host's work alone
//   STAND_IN_FAIL_AT    the launch at which the card fails for good
//   STAND_IN_NO_LT      cuBLASLt supports no shape
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <sstream>

#include "stand_in.h"

static std::string setting(const char* name, const char* otherwise = "") {
  const char* value = getenv(name);
  return value ? value : otherwise;
}

static std::vector<long> numbersIn(const std::string& list) {
  std::vector<long> numbers;
  std::stringstream stream(list);
  for (std::string item; std::getline(stream, item, ',');) numbers.push_back(atol(item.c_str()));
  return numbers;
}

static std::vector<long> visibleCards() {
  const long count = numbersIn(setting("STAND_IN_CARDS", "16000")).size();
  std::vector<long> cards;
  for (long card : numbersIn(setting("CUDA_VISIBLE_DEVICES", "0,1,2,3"))) {
    if (card < 0 || card >= count) break;
    cards.push_back(card);
  }
  return cards;
}

static std::vector<std::function<void()>> waiting;
static std::map<CUdeviceptr, size_t> allocations;
static size_t allocatedBytes;
static long currentCard = -1, launches, failAt;
static std::string skipped;

static CUresult finish() {
  if (failAt > 0 && launches >= failAt) return CUDA_ERROR_ILLEGAL_ADDRESS;
  for (auto& work : waiting) work();
  waiting.clear();
  return CUDA_SUCCESS;
}

static void later(std::function<void()> work) {
  if (skipped != "all") waiting.push_back(std::move(work));
}

static size_t freeBytes() {
  return (numbersIn(setting("STAND_IN_CARDS", "16000"))[currentCard] << 20) - allocatedBytes;
}

// Sets a result, and succeeds.
template <class T, class V>
static CUresult give(T* out, V value) {
  *out = (T)value;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned) {
  skipped = setting("STAND_IN_SKIP");
  failAt = atol(setting("STAND_IN_FAIL_AT").c_str());
  return visibleCards().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}
CUresult cuDriverGetVersion(int* out) { return give(out, atoi(setting("STAND_IN_VERSION", "13000").c_str())); }
CUresult cuGetErrorName(CUresult error, const char** out) {
  return give(out, error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR_UNKNOWN");
}
// NVRTC looks here for the driver's cache of compiled code, and does without it if the table is empty.
CUresult cuGetExportTable(const void** out, const CUuuid*) {
  static const size_t empty[16] = {};
  return give(out, empty);
}
CUresult cuDeviceGetCount(int* out) { return give(out, visibleCards().size()); }
CUresult cuDeviceGet(CUdevice* out, int ordinal) { return give(out, ordinal); }
CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  snprintf(name, length, "Stand-in card %ld", visibleCards().at(device));
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* out, CUdevice_attribute attribute, CUdevice) {
  const int architecture = atoi(setting("STAND_IN_SM", "90").c_str());
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) return give(out, architecture / 10);
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) return give(out, architecture % 10);
  return CUDA_ERROR_INVALID_VALUE;
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* out, CUdevice device) { return give(out, 1 + visibleCards().at(device)); }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return give(&currentCard, -1); }
CUresult cuCtxSetCurrent(CUcontext context) { return give(&currentCard, (long)context - 1); }
CUresult cuCtxSynchronize() { return finish(); }

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  if (currentCard < 0) return CUDA_ERROR_INVALID_CONTEXT;
  *total = freeBytes() + allocatedBytes;
  return give(free, freeBytes());
}
CUresult cuMemAlloc(CUdeviceptr* out, size_t bytes) {
  if (bytes > freeBytes()) return CUDA_ERROR_OUT_OF_MEMORY;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (skipped != "all") memset(memory, 0xff, bytes);
  allocatedBytes += allocations[(CUdeviceptr)memory] = bytes;
  return give(out, memory);
}
// It does not wait, so work that still uses the block crashes.
CUresult cuMemFree(CUdeviceptr address) {
  munmap((void*)address, allocations.at(address));
  allocatedBytes -= allocations.extract(address).mapped();
  return CUDA_SUCCESS;
}
CUresult cuMemHostAlloc(void** out, size_t bytes, unsigned) { return give(out, malloc(bytes)); }

static CUresult copyNow(void* to, const void* from, size_t bytes) {
  later([=] { memcpy(to, from, bytes); });
  return finish();
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) { return copyNow((void*)to, from, bytes); }
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) { return copyNow(to, (void*)from, bytes); }
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream) {
  later([=] { memcpy((void*)to, from, bytes); });
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* out, const void* image) {
  return memcmp(image, "\177ELF", 4) == 0 ? give(out, 1L) : CUDA_ERROR_INVALID_IMAGE;
}
CUresult cuModuleGetFunction(CUfunction* out, CUmodule, const char* name) {
  return kernels().count(name) ? give(out, &kernels().at(name)) : CUDA_ERROR_NOT_FOUND;
}
CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned gridY, unsigned gridZ, unsigned threads,
                        unsigned blockY, unsigned blockZ, unsigned, CUstream, void** arguments, void**) {
  if (blocks == 0 || threads != THREADS_IN_BLOCK || gridY * gridZ * blockY * blockZ != 1) return CUDA_ERROR_INVALID_VALUE;
  const Kernel& kernel = *(Kernel*)function;
  launches++;
  if (skipped != kernel.name) later([&kernel, blocks, body = kernel.bind(arguments)] { run(kernel, blocks, body); });
  return CUDA_SUCCESS;
}

// Column-major c = α·op(a)·op(b) + β·c.
static cublasStatus_t multiply(bool ta, bool tb, int m, int n, int k, float alpha, const float* a, int lda,
                               const float* b, int ldb, float beta, float* c, int ldc, const float* bias = nullptr) {
  if (m < 1 || n < 1 || k < 1 || lda < (ta ? k : m) || ldb < (tb ? n : k) || ldc < m) return CUBLAS_STATUS_INVALID_VALUE;
  later([=] {
    std::vector<float> columns(size_t(m) * k), sums(m);
    for (long l = 0; l < k; l++) {
      for (long i = 0; i < m; i++) columns[l * m + i] = ta ? a[i * lda + l] : a[l * lda + i];
    }
    for (long j = 0; j < n; j++) {
      std::fill(sums.begin(), sums.end(), 0.f);
      for (long l = 0; l < k; l++) {
        const float factor = tb ? b[l * ldb + j] : b[j * ldb + l];
        for (long i = 0; i < m; i++) sums[i] += columns[l * m + i] * factor;
      }
      for (long i = 0; i < m; i++) {
        c[j * ldc + i] = alpha * sums[i] + (beta != 0 ? beta * c[j * ldc + i] : 0) + (bias ? bias[i] : 0);
      }
    }
  });
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t validIf(bool isValid) { return isValid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE; }

cublasStatus_t cublasCreate(cublasHandle_t*) { return validIf(currentCard >= 0); }
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t mode) {
  return validIf(mode == CUBLAS_DEFAULT_MATH || mode == CUBLAS_TF32_TENSOR_OP_MATH);
}
cublasStatus_t cublasSgemm(cublasHandle_t, cublasOperation_t ta, cublasOperation_t tb, int m, int n, int k,
                           const float* alpha, const float* a, int lda, const float* b, int ldb, const float* beta,
                           float* c, int ldc) {
  return multiply(ta == CUBLAS_OP_T, tb == CUBLAS_OP_T, m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);
}
cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t ta, cublasOperation_t tb, int m,
                                         int n, int k, const float* alpha, const float* a, int lda, long long sa,
                                         const float* b, int ldb, long long sb, const float* beta, float* c, int ldc,
                                         long long sc, int count) {
  for (int i = 0; i < count; i++) {
    const auto status = cublasSgemm(handle, ta, tb, m, n, k, alpha, a + i * sa, lda, b + i * sb, ldb, beta, c + i * sc, ldc);
    if (status != CUBLAS_STATUS_SUCCESS) return status;
  }
  return CUBLAS_STATUS_SUCCESS;
}

struct Layout { int rows, columns, ld; };
struct Operation { cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT; const float* bias = nullptr; };

cublasStatus_t cublasLtCreate(cublasLtHandle_t*) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* out, cublasComputeType_t compute, cudaDataType_t scale) {
  give(out, new Operation);
  return validIf(scale == CUDA_R_32F && (compute == CUBLAS_COMPUTE_32F || compute == CUBLAS_COMPUTE_32F_FAST_TF32));
}
cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t description, cublasLtMatmulDescAttributes_t attribute,
                                              const void* value, size_t bytes) {
  Operation& operation = *(Operation*)description;
  if (attribute == CUBLASLT_MATMUL_DESC_EPILOGUE && bytes == 4) memcpy(&operation.epilogue, value, 4);
  else if (attribute == CUBLASLT_MATMUL_DESC_BIAS_POINTER && bytes == 8) memcpy(&operation.bias, value, 8);
  else return CUBLAS_STATUS_INVALID_VALUE;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* out, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  give(out, new Layout{int(rows), int(columns), int(ld)});
  return validIf(type == CUDA_R_32F);
}
cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t description, const void* alpha, const void* a,
                              cublasLtMatrixLayout_t aLayout, const void* b, cublasLtMatrixLayout_t bLayout,
                              const void* beta, const void* c, cublasLtMatrixLayout_t cLayout, void* d,
                              cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t*, void* workspace,
                              size_t workspaceBytes, cudaStream_t) {
  if (getenv("STAND_IN_NO_LT")) return CUBLAS_STATUS_NOT_SUPPORTED;
  const Operation& operation = *(Operation*)description;
  const Layout &A = *(Layout*)aLayout, &B = *(Layout*)bLayout, &D = *(Layout*)dLayout;
  const bool fits = A.columns == B.rows && D.rows == A.rows && D.columns == B.columns && c == d && cLayout == dLayout;
  if (!fits || allocations.at((CUdeviceptr)workspace) < workspaceBytes) return CUBLAS_STATUS_INVALID_VALUE;
  const float* bias = operation.epilogue == CUBLASLT_EPILOGUE_BIAS ? operation.bias : nullptr;
  return multiply(false, false, D.rows, D.columns, A.columns, *(float*)alpha, (float*)a, A.ld, (float*)b, B.ld,
                  *(float*)beta, (float*)d, D.ld, bias);
}
