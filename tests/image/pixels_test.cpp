// The layout of views, which is worked out from their addresses alone.

#include "image/pixels.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace glow::pixels_test {
namespace {

std::array<std::byte, 1 << 16> memory alignas(16);

Memory middle(ptrdiff_t offset = 0) { return Memory::borrowed(&memory.at(memory.size() / 2 + offset)); }

/// The address of each byte of each sample, so twice where two overlap.
std::multiset<uint64_t> bytes_of(const Pixels& pixels) {
  std::multiset<uint64_t> bytes;
  for (int i = 0; i < pixels.box.area() * pixels.channels; ++i) {
    const int pixel = i / pixels.channels;
    const uint64_t sample = pixels.address() + i % pixels.channels * pixels.channel_stride +
                            pixel % pixels.box.width() * pixels.pixel_stride +
                            pixel / pixels.box.width() * pixels.row_stride;
    for (int byte = 0; byte < size_of(pixels.type); ++byte) bytes.insert(sample + byte);
  }
  return bytes;
}

TEST(Views, NoOverlapIsMissed) {
  std::mt19937 random(1);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
  const auto any_view = [&] {
    return Pixels{middle(between(-60, 60)),
                  SampleType::half,
                  {{0, between(1, 3)}, {0, between(1, 3)}},
                  between(1, 4),
                  between(-12, 12),
                  between(-40, 40),
                  between(-6, 6)};
  };
  int accepted = 0;
  int apart = 0;
  for (int round = 0; round < 3000; ++round) {
    const Pixels a = any_view();
    const Pixels b = any_view();
    const auto bytes = bytes_of(a);
    const auto is_in_a = [&](uint64_t byte) { return bytes.contains(byte); };
    accepted += !a.overlaps_itself();
    apart += !a.may_overlap(b);
    EXPECT_TRUE(a.overlaps_itself() || std::ranges::adjacent_find(bytes) == bytes.end());
    EXPECT_TRUE(a.may_overlap(b) || std::ranges::none_of(bytes_of(b), is_in_a));
  }
  EXPECT_GT(accepted, 1000);
  EXPECT_GT(apart, 1000);
}

TEST(Views, UsualLayoutsAreKnown) {
  const Box box{{0, 5}, {0, 4}};
  const Pixels rgba = Pixels::interleaved(middle(), SampleType::float32, box, 4);
  const Pixels planar{middle(), SampleType::float32, box, 3, 4, 32, 128};
  const Pixels flipped_bgr{middle(), SampleType::uint8, box, 3, 3, -16, -1};
  const Pixels transposed{middle(), SampleType::half, box, 2, 16, 4, 2};
  for (const Pixels& pixels : {rgba, planar, flipped_bgr, transposed}) {
    EXPECT_FALSE(pixels.overlaps_itself());
    EXPECT_EQ(pixels.is_interleaved(), pixels == rgba);
    EXPECT_EQ(pixels.is_planar(), pixels == planar);
  }
  EXPECT_FALSE(rgba.slice({0, 3}).is_interleaved());
  EXPECT_FALSE(Pixels::interleaved(middle(1), SampleType::half, box, 3).suits_kernels());
  EXPECT_FALSE((Pixels{middle(), SampleType::uint8, box, 2, 1, 5, ptrdiff_t{1} << 31}).suits_kernels());
}

TEST(Views, PartsLieWhereTheyShould) {
  const Pixels rgba = Pixels::interleaved(middle(), SampleType::half, {{3, 8}, {-2, 6}}, 4);
  const Pixels alpha = rgba.slice({3, 4});
  EXPECT_EQ(alpha.rows({1, 100}).address(), rgba.address() + 3 * 40 + 6);
  EXPECT_EQ(alpha.rows({1, 100}).box.y, (Range{1, 6}));
  EXPECT_TRUE(alpha.is_part_of(rgba));
  EXPECT_FALSE(rgba.is_part_of(alpha));
  EXPECT_FALSE(rgba.rows({0, 6}).is_part_of(rgba));

  const Plane plane(SampleType::float32, {{3, 8}, {-2, 6}}, middle(), 10);
  const Plane corner = plane.cropped({{6, 100}, {1, 3}});
  EXPECT_EQ(corner.box(), (Box{{6, 8}, {1, 3}}));
  EXPECT_EQ(corner.memory(), middle(4 * (3 * 10 + 3)));
  EXPECT_EQ(plane.framed(corner.box()), corner);
  EXPECT_TRUE(plane.cropped({{8, 9}, {0, 1}}).empty());
}

}  // namespace
}  // namespace glow::pixels_test
