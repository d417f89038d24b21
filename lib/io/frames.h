#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glow {

constexpr size_t most_frames = 1'000'000;

/// A path in whose file name ####, %04d or $F4 stands for the frame number. Folders are always as written.
class FramePattern {
 public:
  explicit FramePattern(std::string_view path);
  /// The same, but a name that exists as typed is no pattern.
  static FramePattern of_input(const std::string& path);
  static FramePattern literal(const std::string& path);

  bool has_number() const { return !widths_.empty(); }
  std::string path(int frame) const;
  /// In order. Files that merely look alike are passed over.
  std::vector<int> frames_on_disk() const;

 private:
  /// The text around the numbers.
  std::vector<std::string> pieces_;
  std::vector<int> widths_;
};

/// "1001-1100x2,1200" or "-2--1", in order and without repeats.
std::vector<int> parse_frames(std::string_view text);
/// The reverse, for frames in order.
std::string frames_text(std::span<const int> frames);

}  // namespace glow
