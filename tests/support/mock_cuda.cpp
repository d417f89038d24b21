// A CUDA driver with one device, which accepts any kernel and has memory for nothing but the smallest blocks.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#define SUCCEEDS(name) \
  int name() { return 0; }

extern "C" {
// clang-format off
SUCCEEDS(cuInit) SUCCEEDS(cuDeviceGet) SUCCEEDS(cuDeviceTotalMem_v2) SUCCEEDS(cuCtxDestroy_v2) SUCCEEDS(cuProfilerStop)
SUCCEEDS(cuCtxGetApiVersion) SUCCEEDS(cuCtxGetDevice) SUCCEEDS(cuCtxPushCurrent_v2) SUCCEEDS(cuCtxPopCurrent_v2) SUCCEEDS(cuCtxSynchronize)
SUCCEEDS(cuModuleLoadData) SUCCEEDS(cuModuleUnload) SUCCEEDS(cuModuleGetFunction) SUCCEEDS(cuMemFree_v2)
SUCCEEDS(cuMemcpyHtoD_v2) SUCCEEDS(cuMemcpyDtoH_v2) SUCCEEDS(cuMemcpyDtoD_v2) SUCCEEDS(cuMemcpy3D_v2)
SUCCEEDS(cuMemcpyHtoDAsync_v2) SUCCEEDS(cuMemcpyDtoHAsync_v2) SUCCEEDS(cuMemcpyDtoDAsync_v2) SUCCEEDS(cuLaunchKernel)
SUCCEEDS(cuPointerGetAttribute) SUCCEEDS(cuStreamSynchronize) SUCCEEDS(cuGetErrorName) SUCCEEDS(cuGetErrorString)
    // clang-format on

    constexpr int out_of_memory = 2;

int cuDeviceGetCount(int* count) { return (*count = 1, 0); }
int cuDeviceGetAttribute(int* value) { return (*value = 9, 0); }
int cuDeviceGetName(char* name, int size) { return (std::strncpy(name, "Mock", size), 0); }
/// $MOCK_CUDA_BUSY is how many times the card cannot be had.
int cuDevicePrimaryCtxRetain(uint64_t* context) {
  static const char* const busy = std::getenv("MOCK_CUDA_BUSY");
  static long refusals = busy ? std::strtol(busy, nullptr, 10) : 0;
  return (*context = 4096, refusals-- > 0 ? out_of_memory : 0);
}
int cuCtxCreate_v2() { return out_of_memory; }
int cuModuleLoadDataEx(uint64_t* module) { return (*module = 4096, 0); }
int cuMemHostAlloc() { return out_of_memory; }
int cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return (*address = 4096, bytes > 4096 ? out_of_memory : 0);
}
}
