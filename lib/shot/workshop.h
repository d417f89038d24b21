#pragma once

#include <future>
#include <list>
#include <map>
#include <mutex>
#include <string>

#include "base/thread_pool.h"
#include "device/devices.h"
#include "render/spectra.h"

namespace glow {

/// What lasts from one frame to the next, across a sequence or a batch. May be used from many threads.
class Workshop {
 public:
  /// 0 threads are as many as there are cores. A limit on memory may leave room for fewer.
  explicit Workshop(int threads);

  ThreadPool pool;
  Spectra spectra;

  /// Starts the device in the background, if that has not been done.
  std::shared_future<const Device*> device(const DeviceChoice& choice);

  /// The kernel and the aperture that `look` names, in these primaries. A file is read again only if it has
  /// changed.
  LensImages lens_images(const Look& look, const Primaries& primaries);

 private:
  RgbPlanes image(const std::string& path, const std::optional<Primaries>& primaries);

  std::mutex mutex_;
  std::map<std::string, std::shared_future<const Device*>> devices_;
  std::list<std::pair<std::string, RgbPlanes>> images_;
};

}  // namespace glow
