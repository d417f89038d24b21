#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "image/plane.h"

namespace glow {

struct CompareOptions {
  /// Default: 0.001, or one code value for integer files.
  std::optional<double> absolute;
  double relative = 0.01;
  /// Pixels that may differ, as a count or a percentage. Never those that are NaN or infinite on one side.
  double allowed = 0;
  bool allowed_is_percent = false;
  /// Judge the colour by this mean FLIP error.
  std::optional<double> flip;
};

struct ChannelFailure {
  /// With its part's name, in a multipart file.
  std::string channel;
  int64_t pixels = 0;
  int x = 0;
  int y = 0;
  std::string golden;
  std::string actual;
};

/// Where the worst failure is, for a report to show.
struct Focus {
  size_t golden_part = 0;
  size_t actual_part = 0;
  std::string channel;
  /// For each pixel the largest error that failed, if it was asked for.
  Plane heat;
};

struct Comparison {
  /// A line for each failure. None if the files pass.
  std::vector<std::string> failures;
  std::vector<ChannelFailure> channels;
  int64_t pixels = 0;
  int64_t differing_pixels = 0;
  /// Over all samples but identifiers, and those that are not numbers.
  double largest_error = 0;
  double rms = 0;
  std::optional<double> flip;
  std::optional<Focus> focus;

  /// In decibels, for a peak of 1. Absent where there is no error.
  std::optional<double> psnr() const;
};

/// Over all parts and channels. Throws where a file cannot be read.
Comparison compare_files(const std::string& golden, const std::string& actual, const CompareOptions& options,
                         ThreadPool& pool, bool with_heat = false);

}  // namespace glow
