#include "shot/decoded_files.h"

#include <gtest/gtest.h>

namespace test::decoded_files_test {
namespace {

using glow::Plane;
using glow::Range;

/// Each sample is its row plus 100 times its channel.
class CountingReader final : public glow::Reader {
 public:
  explicit CountingReader(int& rows_decoded)
      : Reader("counted.exr", glow::format_named("openexr")), rows_decoded_(rows_decoded) {
    parts_.push_back(
        {.data = {{0, 1}, {-10, 90}}, .channels = glow::usual_channels(3, glow::SampleType::float32)});
  }

  std::vector<Plane> read(size_t /*part*/, std::span<const size_t> channels, Range rows) const override {
    std::vector<Plane> planes;
    for (const size_t channel : channels) {
      const Plane& plane = planes.emplace_back(glow::SampleType::float32, glow::Box{{0, 1}, rows});
      for (int y = rows.begin; y < rows.end; ++y, ++rows_decoded_)
        plane.row<float>(y)[0] = static_cast<float>(y + 100 * static_cast<int>(channel));
    }
    return planes;
  }

 private:
  int& rows_decoded_;
};

TEST(DecodedFiles, DecodeEachSampleOnceAndForgetOnlyWhatIsNotInUse) {
  int rows = 0;
  glow::DecodedFiles files;
  const auto get = [&](const char* key) {
    return files.get(key, [&] { return std::make_shared<CountingReader>(rows); });
  };
  EXPECT_EQ(get("a")->read(0, std::array<size_t, 1>{2}, {20, 70})[0].row<float>(69)[0], 269);
  const std::vector<Plane> all = get("a")->read_all(0, {-50, 500});
  EXPECT_EQ(all[1].box().y, (Range{-10, 90}));
  EXPECT_EQ(all[1].row<float>(-10)[0], 90);
  EXPECT_EQ(rows, 300);

  files.trim(0);
  get("a")->read_all(0, {-10, 90});
  EXPECT_EQ(rows, 300);
  files.trim(0);
  files.trim(0);
  get("a")->read_all(0, {-10, 90});
  EXPECT_EQ(rows, 600);
}

}  // namespace
}  // namespace test::decoded_files_test
