#include "image/box.h"

#include <gtest/gtest.h>

#include <climits>

#include "base/error.h"
#include "image/part.h"

namespace glow::box_test {
namespace {

TEST(Windows, OverlapAndHull) {
  const Box a{{-5, 10}, {0, 4}};
  const Box b{{8, 20}, {2, 3}};
  EXPECT_EQ(overlap(a, b), (Box{{8, 10}, {2, 3}}));
  EXPECT_EQ(hull(a, b), (Box{{-5, 20}, {0, 4}}));
  EXPECT_EQ(overlap(a, b.moved(2, 0)).area(), 0);
  EXPECT_EQ(to_text(a), "15x4-5+0");
  EXPECT_EQ(to_text(at_origin(a)), "15x4");
}

TEST(Windows, PiecesCoverARangeOnce) {
  for (int size = 0; size < 40; ++size) {
    for (const int step : {1, 7, 32}) {
      int next = -13;
      for (const Range piece : cut({-13, size - 13}, step)) {
        EXPECT_EQ(piece, (Range{next, std::min(next + step, size - 13)}));
        next = piece.end;
      }
      EXPECT_EQ(next, size - 13);
    }
  }
}

TEST(Windows, OnesPastTheLimitsAreRefused) {
  EXPECT_EQ(checked_window("w", -1, -1, 65'534, 0), (Box{{-1, 65'535}, {-1, 1}}));
  EXPECT_THROW(checked_window("w", 0, 0, 65'536, 0), Error);
  EXPECT_THROW(checked_window("w", 0, 0, 65'535, 65'535), Error);
  EXPECT_THROW(checked_window("w", INT_MAX - 1, 0, INT_MAX, 0), Error);
  EXPECT_THROW(checked_window("w", 0, 0, -1, 0), Error);
}

}  // namespace
}  // namespace glow::box_test
