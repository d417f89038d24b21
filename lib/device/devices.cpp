#include "device/devices.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/os/machine.h"
#include "base/parse.h"
#include "base/text.h"
#include "device/gpu.h"

namespace glow {
namespace {

constexpr std::string_view kind_names = "cpu|cuda|opencl|auto";
constexpr std::array gpu_kinds{DeviceKind::cuda, DeviceKind::opencl};

const Driver& driver_of(DeviceKind kind) {
  if (kind == DeviceKind::cuda) return cuda_driver();
#ifdef GLOW_OPENCL
  return opencl_driver();
#else
  fail("this build leaves OpenCL out");
#endif
}

/// Never empty: with no devices, one entry says why.
std::vector<DeviceInfo> devices_of(DeviceKind kind) {
  try {
    auto found = driver_of(kind).devices();
    if (found.empty()) fail("the driver finds no device");
    return found;
  } catch (const Error& error) {
    return {{.kind = kind, .problem = error.what()}};
  }
}

/// By DeviceKind. Finding one here saves asking its driver for the list of devices.
std::array<std::atomic<const Device*>, 3> running{};

const Device& start(const DeviceInfo& info) {
  if (!info.problem.empty()) fail("{}: {}", info.id(), info.problem);
  // Never destroyed, because at exit Halide's runtime may have released their memory already. A GPU that
  // fails to start leaves its place empty, and so is tried again.
  static auto& started = *new std::map<DeviceKind, std::unique_ptr<Gpu>>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  auto& gpu = started[info.kind];
  if (!gpu) gpu = std::make_unique<Gpu>(info, driver_of(info.kind));
  if (gpu->info().index != info.index)
    fail("{}: this process uses {} already; run one process for each", info.id(), gpu->info().id());
  running.at(static_cast<size_t>(info.kind)) = gpu.get();
  return *gpu;
}

const Device& first_working_gpu() {
  for (const DeviceKind kind : gpu_kinds) {
    for (const DeviceInfo& info : devices_of(kind)) {
      try {
        if (info.is_gpu) return start(info);
      } catch (const Error&) {
        continue;
      }
    }
  }
  return cpu_device();
}

const Device& named_gpu(const DeviceChoice& choice) {
  if (const Device* gpu = running.at(static_cast<size_t>(choice.kind));
      gpu && gpu->info().index == choice.index)
    return *gpu;
  const std::vector<DeviceInfo> devices = devices_of(choice.kind);
  if (!choice.index || !devices[0].index) {
    const auto real = std::ranges::find_if(
        devices, [](const DeviceInfo& info) { return info.is_gpu && info.problem.empty(); });
    return start(real != devices.end() ? *real : devices[0]);
  }
  if (std::cmp_greater_equal(*choice.index, devices.size())) {
    fail("{}: there is no such device; the last is {}", DeviceInfo{choice.kind, choice.index}.id(),
         devices.back().id());
  }
  return start(devices[*choice.index]);
}

}  // namespace

std::string DeviceInfo::id() const {
  return std::string(split(kind_names, '|').at(static_cast<size_t>(kind))) +
         (index ? fmt::format(":{}", *index) : "");
}

DeviceChoice parse_device(std::string_view text) {
  const size_t colon = text.find(':');
  const size_t position = parse_choice(text.substr(0, colon), kind_names);
  DeviceChoice choice{static_cast<DeviceKind>(position % 3), std::nullopt, position == 3};
  if (colon == std::string_view::npos) return choice;
  if (choice.kind == DeviceKind::cpu) fail_usage("only cuda and opencl take an index");
  choice.index = parse_integer(text.substr(colon + 1), 0);
  return choice;
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices{{.kind = DeviceKind::cpu, .name = fmt::format("{} cores", usable_cores())}};
  for (const DeviceKind kind : gpu_kinds) std::ranges::move(devices_of(kind), std::back_inserter(devices));
  return devices;
}

const Device& cpu_device() {
  static const Device cpu({DeviceKind::cpu});
  return cpu;
}

const Device& open_device(const DeviceChoice& choice) {
  if (choice.automatic) return first_working_gpu();
  try {
    return choice.kind == DeviceKind::cpu ? cpu_device() : named_gpu(choice);
  } catch (const Error& error) {
    throw Error(Error::Kind::device, error.what());
  }
}

}  // namespace glow
