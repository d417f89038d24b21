#pragma once

#include <chrono>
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

class Stopwatch {
 public:
  /// The seconds since the last lap, or since the start.
  double lap() {
    const auto start = std::exchange(start_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(start_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace glow
