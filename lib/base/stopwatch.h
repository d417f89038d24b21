#pragma once

#include <chrono>
#include <utility>

namespace glow {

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
