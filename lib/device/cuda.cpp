#include "device/cuda.h"

#include <HalideRuntimeCuda.h>

#include <array>
#include <atomic>

#include "base/error.h"
#include "base/os/shared_library.h"
#include "device/driver.h"

namespace glow {
namespace {

/// Halide's runtime would make a context of its own. This is the card's primary one, which CUDA's runtime
/// library, PyTorch and CuPy use too, so that their memory is valid in our kernels.
std::atomic<void*> primary_context = nullptr;

/// The runtime asks without `create` only at exit, to release a context that is not its to release.
int acquire_context(void* /*user_context*/, void** context, bool create) {
  *context = create ? primary_context.load() : nullptr;
  return 0;
}

class Cuda final : public Driver {
 public:
  Cuda() { call("cuInit", 0U); }

  std::vector<DeviceInfo> devices() const override {
    constexpr int major_attribute = 75;
    constexpr int minor_attribute = 76;
    int count = 0;
    call("cuDeviceGetCount", &count);
    std::vector<DeviceInfo> found;
    for (int index = 0; index < count; ++index) {
      int device = 0;
      int major = 0;
      int minor = 0;
      std::array<char, 256> name{};
      call("cuDeviceGet", &device, index);
      call("cuDeviceGetName", name.data(), int{name.size() - 1}, device);
      call("cuDeviceGetAttribute", &major, major_attribute, device);
      call("cuDeviceGetAttribute", &minor, minor_attribute, device);
      found.push_back({DeviceKind::cuda, index, name.data(), true,
                       10 * major + minor < 61
                           ? fmt::format("its compute capability is {}.{}, below 6.1", major, minor)
                           : ""});
    }
    return found;
  }

  const halide_device_interface_t* select(int index) const override {
    int device = 0;
    void* context = nullptr;
    call("cuDeviceGet", &device, index);
    with_context(fmt::format("cuda:{}", index), [&] { call("cuDevicePrimaryCtxRetain", &context, device); });
    primary_context = context;
    halide_set_cuda_acquire_context(acquire_context);
    return halide_cuda_device_interface();
  }

  std::byte* allocate_pinned(size_t bytes) const override {
    void* memory = nullptr;
    const InContext in_context(*this);
    return library_.call("cuMemHostAlloc", &memory, bytes, 0U) == 0 ? static_cast<std::byte*>(memory)
                                                                    : nullptr;
  }

  /// Absent for an address that is not in a card's memory.
  std::optional<int> card_holding(uint64_t address) const {
    constexpr int type_attribute = 2;
    constexpr int ordinal_attribute = 9;
    constexpr unsigned device_memory = 2;
    unsigned type = 0;
    int ordinal = 0;
    const bool is_known = library_.call("cuPointerGetAttribute", &type, type_attribute, address) == 0 &&
                          library_.call("cuPointerGetAttribute", &ordinal, ordinal_attribute, address) == 0;
    return is_known && type == device_memory ? std::optional(ordinal) : std::nullopt;
  }

  /// Makes what is queued on `later` from now on wait for what is on `earlier`. Nothing waits on the host.
  void order(void* earlier, void* later) const {
    constexpr unsigned without_timing = 2;
    if (earlier == later) return;
    const InContext in_context(*this);
    void* event = nullptr;
    call("cuEventCreate", &event, without_timing);
    const std::shared_ptr<void> owner(event,
                                      [this](void* used) { library_.call("cuEventDestroy_v2", used); });
    call("cuEventRecord", event, earlier);
    call("cuStreamWaitEvent", later, event, 0U);
  }

 private:
  struct InContext {
    explicit InContext(const Cuda& driver) : cuda(driver) {
      cuda.call("cuCtxPushCurrent_v2", primary_context.load());
    }
    ~InContext() {
      void* context = nullptr;
      pop(&context);
    }
    InContext(const InContext&) = delete;
    InContext& operator=(const InContext&) = delete;

    const Cuda& cuda;
    int (*pop)(void**) = reinterpret_cast<int (*)(void**)>(cuda.library_.find("cuCtxPopCurrent_v2"));
  };

  /// Throws if the function fails.
  void call(const char* function, auto... arguments) const {
    const int status = library_.call(function, arguments...);
    if (status == 0) return;
    const char* message = nullptr;
    library_.call("cuGetErrorString", status, &message);
    fail("the driver says: {}", message ? message : std::to_string(status));
  }

#ifdef _WIN32
  SharedLibrary library_{"nvcuda.dll"};
#else
  SharedLibrary library_{"libcuda.so.1"};
#endif
};

const Cuda& cuda() {
  static const Cuda driver;
  return driver;
}

}  // namespace

const Driver& cuda_driver() { return cuda(); }

Memory cuda_memory(const void* pointer) {
  const std::optional<int> card = cuda().card_holding(reinterpret_cast<uintptr_t>(pointer));
  if (!card) fail("its pixels are not in CUDA device memory");
  return cuda_memory(pointer, *card);
}

Memory cuda_memory(const void* pointer, int card) {
  return {open_device({DeviceKind::cuda, card}), nullptr, reinterpret_cast<uintptr_t>(pointer)};
}

// All our kernels run on the default stream, which is what lets their memory be used again without waiting.
void in_order_on_stream(void* stream, const std::function<void()>& work) {
  cuda().order(stream, nullptr);
  try {
    work();
  } catch (...) {
    cuda().order(nullptr, stream);
    throw;
  }
  cuda().order(nullptr, stream);
}

}  // namespace glow
