#include "image/box.h"

#include <fmt/format.h>

namespace glow {

std::vector<Range> cut(Range whole, int step) {
  std::vector<Range> pieces;
  for (int begin = whole.begin; begin < whole.end; begin += step) {
    pieces.push_back({begin, std::min(begin + step, whole.end)});
  }
  return pieces;
}

std::string to_text(const Box& box) {
  std::string text = fmt::format("{}x{}", box.width(), box.height());
  if (box.x.begin != 0 || box.y.begin != 0) text += fmt::format("{:+}{:+}", box.x.begin, box.y.begin);
  return text;
}

}  // namespace glow
