#pragma once

#include <map>
#include <set>
#include <string>

#include "render/band.h"
#include "render/pixels/survey.h"
#include "render/report.h"

namespace glow {

/// NaN and infinite samples, by the name of their stream.
class NonFiniteCounts {
 public:
  NonFiniteCounts() = default;
  /// In `rows` of `channels`, which `band` holds.
  NonFiniteCounts(Band& band, Range rows, const std::set<ChannelRef>& channels);

  void add(const NonFiniteCounts& more);
  void warn(Report& report) const;

 private:
  std::map<std::string, NonFinite> counts_;
};

}  // namespace glow
