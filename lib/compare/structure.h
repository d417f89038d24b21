#pragma once

#include <string>
#include <vector>

#include "io/reader.h"

namespace glow {

/// What two parts have in common.
struct PartMatch {
  size_t golden = 0;
  size_t actual = 0;
  /// In front of a channel's name in a message.
  std::string label;
  Box window;
  /// The same names, in the same order.
  std::vector<size_t> golden_channels;
  std::vector<size_t> actual_channels;
};

/// Pairs up parts and channels by name, and adds a line to `failures` for all that does not pair up or agree.
std::vector<PartMatch> match_parts(const Reader& golden, const Reader& actual,
                                   std::vector<std::string>& failures);

}  // namespace glow
