#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glow {

/// It names no file, so that it can be said once for a whole run.
constexpr std::string_view cut_halo_note =
    "the halo is cut off at the edge of the picture (make room with --pad auto)";

/// What a user may want to know of a frame.
struct Report {
  /// How the source was read, in a word or two such as "light" or "matte", and in a line for people.
  std::string reading;
  std::string source;
  std::string device;
  bool is_black = false;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// Seconds, by phase.
  std::vector<std::pair<std::string, double>> timings;
};

}  // namespace glow
