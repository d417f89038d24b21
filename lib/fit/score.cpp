#include "fit/score.h"

#include <algorithm>
#include <cmath>

#include "compare/comparison.h"
#include "compare/difference.h"
#include "plan/resize.h"
#include "render/steps.h"

namespace glow {
namespace {

struct Means {
  double absolute = 0;
  double squared = 0;
};

Means mean_errors(const RgbPlanes& a, const RgbPlanes& b, ThreadPool& pool) {
  const Box& box = a[0].box();
  const auto bands = cut(box.y, strip_rows);
  const double count = 3.0 * static_cast<double>(box.area());
  Means means;
  pool.in_order(3 * bands.size(), [&](size_t i) -> Commit {
    const Box band{box.x, bands[i / 3]};
    const Plane errors = Plane::zeros(SampleType::float32, band);
    const double squared =
        difference(a[i % 3].cropped(band), b[i % 3].cropped(band), {}, errors).squared_error;
    return [&, squared, absolute = sum_of(errors)] {
      means.absolute += absolute / count;
      means.squared += squared / count;
    };
  });
  return means;
}

RgbPlanes in_blocks(const RgbPlanes& colour) {
  // That of a JPEG's colour.
  constexpr int side = 16;
  const Box& box = colour[0].box();
  const Box blocks{{0, std::max(1, box.width() / side)}, {0, std::max(1, box.height() / side)}};
  return filtered(colour, box, resize(box, blocks), blocks);
}

}  // namespace

Score score_of(const RgbPlanes& match, const ImagePair& pair) {
  ThreadPool& pool = pair.pool();
  const Means errors = mean_errors(pair.after(), match, pool);
  std::array blocks{pair.after(), pair.before(), match};
  pool.for_each(blocks.size(), [&](size_t i) { blocks.at(i) = in_blocks(blocks.at(i)); });
  const auto& [after, before, matched] = blocks;
  Score score{.glow = mean_errors(pair.after(), pair.before(), pool).absolute,
              .psnr = Comparison{.rms = std::sqrt(errors.squared)}.psnr(),
              .smooth_glow = mean_errors(after, before, pool).absolute};
  score.error = errors.absolute / std::max(score.glow, 1e-30);
  score.smooth_error = mean_errors(after, matched, pool).absolute / std::max(score.smooth_glow, 1e-30);
  return score;
}

Plane distance(const RgbPlanes& a, const RgbPlanes& b) {
  Plane largest = Plane::zeros(SampleType::float32, a[0].box());
  for (const Range rows : cut(largest.box().y, strip_rows)) {
    const Box band{largest.box().x, rows};
    for (size_t c = 0; c < 3; ++c)
      difference(a[c].cropped(band), b[c].cropped(band), {}, largest.cropped(band));
  }
  return largest;
}

}  // namespace glow
