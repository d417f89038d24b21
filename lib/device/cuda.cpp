#include <HalideRuntimeCuda.h>

#include <array>

#include "base/error.h"
#include "base/os/shared_library.h"
#include "device/driver.h"

// Halide's runtime exports these, but its headers do not declare them.
extern "C" int halide_cuda_acquire_context(void* user_context, void** context, bool create);
extern "C" int halide_cuda_release_context(void* user_context);

namespace glow {
namespace {

class Cuda final : public Driver {
 public:
  Cuda() { ensure(library_.call("cuInit", 0U)); }

  std::vector<DeviceInfo> devices() const override {
    constexpr int major_attribute = 75;
    constexpr int minor_attribute = 76;
    int count = 0;
    ensure(library_.call("cuDeviceGetCount", &count));
    std::vector<DeviceInfo> found;
    for (int index = 0; index < count; ++index) {
      int device = 0;
      int major = 0;
      int minor = 0;
      std::array<char, 256> name{};
      ensure(library_.call("cuDeviceGet", &device, index));
      ensure(library_.call("cuDeviceGetName", name.data(), int{name.size() - 1}, device));
      ensure(library_.call("cuDeviceGetAttribute", &major, major_attribute, device));
      ensure(library_.call("cuDeviceGetAttribute", &minor, minor_attribute, device));
      found.push_back({DeviceKind::cuda, index, name.data(), true,
                       10 * major + minor < 61
                           ? fmt::format("its compute capability is {}.{}, below 6.1", major, minor)
                           : ""});
    }
    return found;
  }

  const halide_device_interface_t* select(int index) const override {
    halide_set_gpu_device(index);
    return halide_cuda_device_interface();
  }

  std::byte* allocate_pinned(size_t bytes) const override {
    void* context = nullptr;
    if (halide_cuda_acquire_context(nullptr, &context, true) != 0) return nullptr;
    void* memory = nullptr;
    library_.call("cuCtxPushCurrent_v2", context);
    const int status = library_.call("cuMemHostAlloc", &memory, bytes, 0U);
    library_.call("cuCtxPopCurrent_v2", &context);
    halide_cuda_release_context(nullptr);
    return status == 0 ? static_cast<std::byte*>(memory) : nullptr;
  }

 private:
  void ensure(int status) const {
    if (status == 0) return;
    const char* message = nullptr;
    library_.call("cuGetErrorString", status, &message);
    fail("the driver says: {}", message ? message : std::to_string(status));
  }

  SharedLibrary library_{"libcuda.so.1"};
};

}  // namespace

const Driver& cuda_driver() {
  static const Cuda driver;
  return driver;
}

}  // namespace glow
