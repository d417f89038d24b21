#pragma once

#include <future>
#include <map>

#include "image/view.h"
#include "render/fourier/spectra.h"
#include "render/prepared_plan.h"
#include "render/report.h"

namespace glow {

/// What lasts from one frame to the next. May be used from many threads.
class RenderContext {
 public:
  /// 0 threads are as many as there are cores. A limit on memory may leave room for fewer.
  explicit RenderContext(int threads);
  /// With threads that others use too.
  explicit RenderContext(std::shared_ptr<ThreadPool> threads)
      : pool(*threads), own_pool_(std::move(threads)) {}

  ThreadPool& pool;
  PlanCache plans;
  Cache<KernelSpectra> spectra;
  /// For the caller's kernel and aperture images. Spectra are kept only for as long as those stay in one
  /// place.
  Cache<RgbPlanes> images;
  /// For the caller's views, which are slow to make and learn as they are used.
  Cache<DisplayView> views;

  /// Starts the device in the background, unless it has been started. One that failed is tried again.
  std::shared_future<const Device*> device(const DeviceChoice& choice);

 private:
  std::shared_ptr<ThreadPool> own_pool_;
  std::mutex mutex_;
  std::map<std::string, std::shared_future<const Device*>> devices_;
};

/// Runs `frame` on the chosen device, and again on the CPU if `auto` chose one that fails. Whatever it throws
/// becomes an Error in the name of `beauty`.
Report with_fallback(const std::string& beauty, const DeviceChoice& choice,
                     const std::function<Report(const DeviceChoice&)>& frame);

}  // namespace glow
