#include "render/context.h"

#include "base/os/machine.h"
#include "base/text.h"

namespace glow {

RenderContext::RenderContext(int threads)
    : RenderContext(std::make_shared<ThreadPool>(affordable_threads(threads))) {}

std::shared_future<const Device*> RenderContext::device(const DeviceChoice& choice) {
  const std::string name = choice.automatic ? "auto" : DeviceInfo{choice.kind, choice.index}.id();
  const bool is_cpu = choice.kind == DeviceKind::cpu && !choice.automatic;
  const std::scoped_lock lock(mutex_);
  auto& device = devices_[name];
  if (device.valid() && device.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    try {
      device.get();
    } catch (const std::exception&) {
      device = {};
    }
  }
  if (!device.valid())
    device = std::async(is_cpu ? std::launch::deferred : std::launch::async,
                        [choice] { return &open_device(choice); });
  return device;
}

Report with_fallback(const std::string& beauty, const DeviceChoice& choice,
                     const std::function<Report(const DeviceChoice&)>& frame) {
  const auto attempt = [&](const DeviceChoice& device) {
    try {
      return frame(device);
    } catch (const Error&) {
      throw;
    } catch (const std::bad_alloc& error) {
      throw Error(Error::Kind::memory, fmt::format("{}: {}", beauty, describe(error)));
    } catch (const std::exception& error) {
      fail("{}: {}", beauty, describe(error));
    }
  };
  try {
    return attempt(choice);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::device || !choice.automatic) throw;
    Report report = attempt({});
    report.warnings.push_back(fmt::format("{}, so the CPU did the work", split(error.what(), ';')[0]));
    return report;
  }
}

}  // namespace glow
