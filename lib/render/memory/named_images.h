#pragma once

#include <map>

#include "render/context.h"
#include "render/memory/memory_job.h"

namespace glow {

/// Kernels, apertures and dirt, for a caller that has no files. A look names one of these where it would name
/// a file.
class NamedImages {
 public:
  /// Keeps a copy, on the host.
  void add(const std::string& name, const Pixels& pixels);

  /// Sets the job's `find_images`. All three must outlive the job.
  void supply(MemoryJob& job, const Look& look, RenderContext& context) const;

 private:
  const Pixels& find(const std::string& name) const;
  RgbPlanes light_of(const std::string& name, const std::optional<Primaries>& primaries) const;

  std::map<std::string, Pixels> images_;
  /// Dirt, for frames that lie on a GPU.
  mutable Cache<Pixels> on_gpu_;
};

}  // namespace glow
