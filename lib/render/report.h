#pragma once

#include <string>
#include <utility>
#include <vector>

namespace glow {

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
