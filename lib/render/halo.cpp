#include "render/halo.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ranges>

#include "device/devices.h"
#include "render/pixels/survey.h"

namespace glow {
namespace {

/// Of the first 8-bit code above black.
double light_of_a_code(Space space) { return 1.0 / 255 / (space == Space::linear ? srgb_curve().slope : 1); }

/// The parts of `whole` that are above, below, left and right of `inner`.
std::array<Box, 4> surround(const Box& inner, const Box& whole) {
  return {{{whole.x, {whole.y.begin, inner.y.begin}},
           {whole.x, {inner.y.end, whole.y.end}},
           {{whole.x.begin, inner.x.begin}, whole.y},
           {{inner.x.end, whole.x.end}, whole.y}}};
}

/// The least padding around `picture` at whose outermost pixels, and beyond, all of `glow` is `faint`. One
/// more than `most` if there is none.
int padding_for(const RgbPlanes& glow, const Box& picture, double faint, int most) {
  const auto is_cut = [&](int padding) {
    return std::ranges::any_of(surround(picture.grown(padding - 1), glow[0].box()), [&](const Box& side) {
      return std::ranges::any_of(
          glow, [&](const Plane& plane) { return largest_magnitude(plane.cropped(side)) > faint; });
    });
  };
  const auto paddings = std::views::iota(0, most + 1);
  return static_cast<int>(std::ranges::partition_point(paddings, is_cut) - paddings.begin());
}

}  // namespace

int padding_needed(Reading reading, const Look& look, int frame_number, double exposure,
                   RenderContext& context) {
  const double faint = light_of_a_code(look.space) / 2 / std::exp2(exposure);
  const Box picture = reading.canvas.cell().picture;
  const Reach reach = context.plans.get(look, reading, frame_number)->plan.reach;
  const auto most = static_cast<int>(std::min<double>(std::max(reach.x, reach.y) + 2, most_padding));

  // A halo may end far short of its reach, so a large canvas is tried only once a smaller one has cut it.
  for (int room = 256;; room *= 2) {
    reading.pad(std::min(room, most));
    Frame frame(reading, context.plans.get(look, reading, frame_number), cpu_device(), context);
    frame.spread(nullptr);
    int needed = 0;
    std::mutex mutex;
    frame.for_each_band(1, nullptr, [&](Band& band) {
      const int own = padding_for(frame.graph(band).whole(frame.plan().glow).planes(), picture, faint,
                                  reading.canvas.padding);
      const std::scoped_lock lock(mutex);
      needed = std::max(needed, own);
      return std::vector<Plane>();
    });
    if (needed <= room || room >= most) return std::min(needed, most);
  }
}

bool is_visibly_cut(const ResultBand& band, const Box& frame, Space space) {
  const double visible = 8 * light_of_a_code(space);
  return std::ranges::any_of(surround(frame.grown(-1), frame), [&](const Box& side) {
    const auto part = [&](const Plane& plane) { return to_float(plane.cropped(side)); };
    const Plane alpha = part(band.alpha);
    const RgbPlanes before = each_plane(band.before, part);
    const RgbPlanes after = each_plane(band.shown, part);
    for (int y = alpha.box().y.begin; y < alpha.box().y.end; ++y) {
      for (size_t c = 0; c < 3; ++c) {
        for (size_t x = 0; const float cover : alpha.row<const float>(y)) {
          if (cover == 0 && after[c].row<float>(y)[x] - before[c].row<float>(y)[x] > visible) return true;
          ++x;
        }
      }
    }
    return false;
  });
}

}  // namespace glow
