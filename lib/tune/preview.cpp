#include "tune/preview.h"

#include <algorithm>
#include <cmath>

#include "image/pixels.h"
#include "plan/resize.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"
#include "shot/run_frame.h"

namespace glow {
namespace {

/// For each band, from the top down, its red, green, blue and any alpha.
using Bands = std::vector<std::vector<Plane>>;

class BandKeeper final : public Writer {
 public:
  BandKeeper(const Box& window, Bands& bands) : window_(window), bands_(bands) {}

  uint64_t memory_needed() const override { return 4 * window_.area(); }
  Commit encode(std::span<const Plane> planes) override {
    if (overlap(planes[0].box(), window_).empty()) return {};
    return [this, own = std::vector(planes.begin(), planes.end())] { bands_.push_back(own); };
  }
  void finish() override {}

 private:
  Box window_;
  Bands& bands_;
};

void lay_out(Preview& shown, const Viewport& viewport) {
  const Box& whole = shown.window = shown.whole;
  if (viewport.centre) {
    const auto around = [](double share, int room, int size) {
      room = std::min(room, size);
      const int begin = std::clamp(static_cast<int>(std::lround(share * size - room / 2.0)), 0, size - room);
      return Range{begin, begin + room};
    };
    shown.window = {around(viewport.centre->first, viewport.width, whole.width()),
                    around(viewport.centre->second, viewport.height, whole.height())};
  }
  const Box& window = shown.window;
  const double scale =
      std::min({1.0, 1.0 * viewport.width / window.width(), 1.0 * viewport.height / window.height()});
  const auto scaled = [&](int size) {
    return Range{0, std::max(1, static_cast<int>(std::lround(scale * size)))};
  };
  shown.size = {scaled(window.width()), scaled(window.height())};
}

/// `box` of each channel. Alpha is left out where it is opaque.
std::vector<Plane> joined(const Bands& bands, const Box& box) {
  std::vector<Plane> planes;
  for (size_t c = 0; c < bands[0].size(); ++c) {
    const Plane& plane = planes.emplace_back(SampleType::uint8, box);
    for (const std::vector<Plane>& band : bands) plane.paste(band[c]);
  }
  if (planes.size() == 4 && is_opaque(planes[3], 0)) planes.pop_back();
  return planes;
}

/// The codes are averaged, as a viewer of the file would average them.
std::vector<Plane> shrunk(const std::vector<Plane>& planes, std::span<const Step> steps, const Box& box) {
  const Box& from = planes[0].box();
  RgbPlanes colour{planes[0], planes[1], planes[2]};
  const bool has_alpha = planes.size() == 4;
  if (has_alpha)
    colour = each_plane(colour, [&](const Plane& plane) { return times_alpha(plane, planes[3]); });
  colour = filtered(colour, from, steps, box);
  std::vector<Plane> small(colour.begin(), colour.end());
  if (has_alpha) {
    const Plane alpha = filtered(grey(planes[3]), from, steps, box)[0];
    for (Plane& plane : small) plane = over_alpha(plane, alpha);
    small.push_back(alpha);
  }
  for (Plane& plane : small) plane = to_type(plane, SampleType::uint8);
  return small;
}

void draw(Preview& shown, const Bands& bands, ThreadPool& pool) {
  shown.rgba.resize(4 * shown.size.area());
  const Pixels pixels =
      Pixels::interleaved(Memory::borrowed(shown.rgba.data()), SampleType::uint8, shown.size, 4);
  const Box& window = shown.window;
  const bool is_to_scale = window.same_size(shown.size);
  const std::vector<Step> steps = is_to_scale ? std::vector<Step>() : resize(window, shown.size);
  const Plane opaque = to_type(Plane::filled(1, {shown.size.x, {0, 1}}), SampleType::uint8);
  const auto strips = cut(shown.size.y, std::max(1, 32 * shown.size.height() / window.height()));
  pool.for_each(strips.size(), [&](size_t i) {
    const Box box{shown.size.x, strips[i]};
    std::vector<Plane> planes;
    if (is_to_scale) {
      planes = joined(bands, box.moved(window.x.begin, window.y.begin));
      for (Plane& plane : planes) plane = plane.moved(-window.x.begin, -window.y.begin);
    } else {
      planes = shrunk(joined(bands, {window.x, overlap(window.y, rows_needed(steps, box.y))}), steps, box);
    }
    planes.resize(4, Plane(SampleType::uint8, box, opaque.memory(), 0));
    pack(planes, pixels);
  });
}

}  // namespace

Preview preview(FrameJob job, const Viewport& viewport, RenderContext& context) {
  Preview shown;
  Bands bands;
  static const Format screen{
      "a browser",         "screen",    "", {SampleType::uint8}, Format::Alpha::unassociated,
      Format::Label::none, limits::side};
  const auto open = [&](const WriteRequest& request) {
    shown.whole = request.part.display;
    lay_out(shown, viewport);
    bands.clear();
    return std::make_unique<BandKeeper>(shown.window, bands);
  };
  job.outputs = {"the screen"};
  job.sinks[job.outputs[0]] = {&screen, open};
  shown.report = run_frame(job, context);
  // What a screen cannot hold is not lost to any file.
  for (auto* lines : {&shown.report.notes, &shown.report.warnings})
    std::erase_if(*lines, [&](const std::string& line) { return line.starts_with(job.outputs[0] + ": "); });
  draw(shown, bands, context.pool);
  return shown;
}

}  // namespace glow
