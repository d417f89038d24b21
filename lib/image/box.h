#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace glow {

/// The pixel positions begin … end − 1 along one axis.
struct Range {
  int begin = 0;
  int end = 0;

  int size() const { return std::max(0, end - begin); }
  bool empty() const { return end <= begin; }
  bool contains(int position) const { return position >= begin && position < end; }
  Range moved(int by) const { return {begin + by, end + by}; }
  Range grown(int by) const { return {begin - by, end + by}; }
  auto operator<=>(const Range&) const = default;
};

/// A window, in the coordinates of the file that it came from.
struct Box {
  Range x;
  Range y;

  int width() const { return x.size(); }
  int height() const { return y.size(); }
  int64_t area() const { return int64_t{width()} * height(); }
  bool empty() const { return x.empty() || y.empty(); }
  bool same_size(const Box& other) const { return width() == other.width() && height() == other.height(); }
  Box grown(int by) const { return {x.grown(by), y.grown(by)}; }
  Box moved(int dx, int dy) const { return {x.moved(dx), y.moved(dy)}; }
  bool operator==(const Box&) const = default;
};

inline Range overlap(Range a, Range b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }
inline Range hull(Range a, Range b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }
/// The hull of those that are not empty.
inline Range joined(Range a, Range b) {
  if (a.empty()) return b;
  return b.empty() ? a : hull(a, b);
}
inline Box overlap(const Box& a, const Box& b) { return {overlap(a.x, b.x), overlap(a.y, b.y)}; }
inline Box hull(const Box& a, const Box& b) { return {hull(a.x, b.x), hull(a.y, b.y)}; }

inline Box at_origin(const Box& box) { return box.moved(-box.x.begin, -box.y.begin); }

constexpr int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

/// `whole` in consecutive pieces of `step`; the last may be shorter.
std::vector<Range> cut(Range whole, int step);

/// "1920x1080", with the origin ("64x64+8-16") where that is not 0,0.
std::string to_text(const Box& box);

}  // namespace glow
