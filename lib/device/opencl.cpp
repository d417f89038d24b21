#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <HalideRuntimeOpenCL.h>

#include <array>
#include <map>

#include "base/error.h"
#include "base/os/shared_library.h"
#include "device/driver.h"

// Halide's runtime exports these, but its headers do not declare them.
extern "C" int halide_acquire_cl_context(void* user_context, cl_context* context, cl_command_queue* queue,
                                         bool create);
extern "C" int halide_release_cl_context(void* user_context);

namespace glow {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary opencl("libOpenCL.so.1");
  return opencl;
}

/// Halide makes a kernel object for every launch, which takes longer than most kernels run. The device's lock
/// is held, and each launch sets all the arguments, so one object can serve them all.
cl_kernel kept_kernel(cl_program program, const char* name, cl_int* status) {
  static std::map<std::pair<cl_program, std::string>, cl_kernel> kernels;
  *status = CL_SUCCESS;
  cl_kernel& kernel = kernels[{program, name}];
  if (!kernel) kernel = library().call<cl_kernel>("clCreateKernel", program, name, status);
  return kernel;
}

cl_int keep_kernel(cl_kernel /*kernel*/) { return CL_SUCCESS; }

class OpenCl final : public Driver {
 public:
  OpenCl() {
    std::array<cl_platform_id, 16> platforms{};
    cl_uint count = 0;
    if (library().call("clGetPlatformIDs", cl_uint{platforms.size()}, platforms.data(), &count) !=
        CL_SUCCESS) {
      fail("no platform is installed");
    }
    for (size_t i = 0; i < std::min<size_t>(count, platforms.size()); ++i) add_devices_of(platforms[i]);
  }

  std::vector<DeviceInfo> devices() const override { return devices_; }

  const halide_device_interface_t* select(int index) const override {
    const auto& [platform, place] = places_.at(index);
    halide_opencl_set_platform_name(platform.c_str());
    halide_opencl_set_device_type("");
    halide_opencl_set_build_options("-w");
    halide_set_gpu_device(place);
    return halide_opencl_device_interface();
  }

  /// OpenCL's way to pinned memory is to map a buffer that asks for it.
  std::byte* allocate_pinned(size_t bytes) const override {
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    void* memory = nullptr;
    if (halide_acquire_cl_context(nullptr, &context, &queue, true) != 0) return nullptr;
    if (auto* buffer = library().call<cl_mem>("clCreateBuffer", context, cl_mem_flags{CL_MEM_ALLOC_HOST_PTR},
                                              bytes, nullptr, nullptr)) {
      memory = library().call<void*>("clEnqueueMapBuffer", queue, buffer, cl_bool{CL_TRUE},
                                     cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, size_t{0}, bytes, cl_uint{0},
                                     nullptr, nullptr, nullptr);
    }
    halide_release_cl_context(nullptr);
    return static_cast<std::byte*>(memory);
  }

 private:
  static std::string text(const char* function, void* object, cl_uint what) {
    std::array<char, 256> value{};
    library().call(function, object, what, value.size() - 1, value.data(), nullptr);
    return value.data();
  }

  void add_devices_of(cl_platform_id platform) {
    std::array<cl_device_id, 64> ids{};
    cl_uint count = 0;
    if (library().call("clGetDeviceIDs", platform, cl_device_type{CL_DEVICE_TYPE_ALL}, cl_uint{ids.size()},
                       ids.data(), &count) != CL_SUCCESS)
      return;
    const std::string platform_name = text("clGetPlatformInfo", platform, CL_PLATFORM_NAME);
    for (size_t i = 0; i < std::min<size_t>(count, ids.size()); ++i) {
      cl_device_type type = 0;
      library().call("clGetDeviceInfo", ids[i], cl_uint{CL_DEVICE_TYPE}, sizeof type, &type, nullptr);
      devices_.push_back(
          {DeviceKind::opencl, devices_.size(),
           fmt::format("{} ({})", text("clGetDeviceInfo", ids[i], CL_DEVICE_NAME), platform_name),
           (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) == 0});
      places_.emplace_back(platform_name, i);
    }
  }

  std::vector<DeviceInfo> devices_;
  /// For each device its platform, and its index there.
  std::vector<std::pair<std::string, int>> places_;
};

}  // namespace

const Driver& opencl_driver() {
  static const OpenCl driver;
  return driver;
}

}  // namespace glow

// Replaces the runtime's own way of finding OpenCL's functions.
extern "C" void* halide_opencl_get_symbol(void* /*user_context*/, const char* name) {
  if (name == std::string_view("clCreateKernel")) return reinterpret_cast<void*>(glow::kept_kernel);
  if (name == std::string_view("clReleaseKernel")) return reinterpret_cast<void*>(glow::keep_kernel);
  return glow::library().find(name);
}
