#include "fit/image_pair.h"

#include <algorithm>

#include "base/error.h"
#include "base/os/machine.h"
#include "render/pixels/mattes.h"
#include "render/steps.h"
#include "shot/find_view.h"
#include "shot/start_frame.h"

namespace glow {
namespace {

RgbPlanes blank(const Box& box) {
  return {Plane(SampleType::float32, box), Plane(SampleType::float32, box), Plane(SampleType::float32, box)};
}

void paste(std::span<const Plane> from, const RgbPlanes& to) {
  for (size_t c = 0; c < 3; ++c) to[c].paste(from[c]);
}

/// As a viewer shows it. `alpha` is empty unless the colour is straight.
RgbPlanes over_black(const RgbPlanes& colour, const Plane& alpha) {
  return alpha.empty() ? colour
                       : each_plane(colour, [&](const Plane& plane) { return times_alpha(plane, alpha); });
}

RgbPlanes finite(const RgbPlanes& colour, bool clips) {
  return each_plane(colour, [&](const Plane& plane) {
    return to_weight(plane, clips ? std::optional(Interval{}) : std::nullopt);
  });
}

}  // namespace

ImagePair::ImagePair(FrameJob job, std::string after, RenderContext& context)
    : job_(std::move(job)), after_name_(std::move(after)), context_(context) {
  job_.decoded = &decoded_;
  Inputs inputs(job_, pool().size());
  Report unread;
  const Reading reading = read_inputs(inputs, job_, job_.look, context_, unread);
  job_.assumed = inputs.guesses();
  height_ = reading.geometry.height();
  has_highlights_ = std::ranges::any_of(inputs.files(), [](const InputFile* file) {
    const Part& part = file->reader->parts()[0];
    return !is_coded(part.channels[0].type) || part.colour_space.curve.is_hdr();
  });
  window_ = reading.canvas.output_display();
  constexpr uint64_t bytes_a_pixel = 100;
  require_memory(job_.beauty, bytes_a_pixel * reading.canvas.output_data().area());
  const SampleType after_type = read_after(inputs, reading);
  if (encoding_.has_stored_alpha) alpha_ = Plane(SampleType::float32, reading.canvas.output_data());

  const bool is_linear = inputs.stored_space(inputs.beauty()).is_linear();
  for (const Space space :
       is_linear ? std::vector{job_.look.space} : std::vector{Space::linear, Space::stored}) {
    Look look = job_.look;
    look.space = space;
    const ColourSpace working = inputs.working_space(look);
    const RgbPlanes& beauty = beauties_[space] = blank(reading.canvas.output_data());
    render(look, false, cut(beauty[0].box().y, strip_rows), [&](const std::vector<Plane>& band) {
      paste(finite({band[0], band[1], band[2]}, false), beauty);
      if (!alpha_.empty()) alpha_.paste(band.at(3));
    });
    encoding_.view = find_view(job_.viewing, working, after_type, context_);
    encoders_.try_emplace(space, working, encoding_);
  }

  before_ = blank(window_);
  const auto bands = cut(window_.y, strip_rows);
  pool().for_each(bands.size(), [&](size_t i) {
    const auto rows = [&](const Plane& plane) { return plane.cropped({window_.x, bands[i]}); };
    paste(compared_rows(each_plane(beauties_.at(job_.look.space), rows), job_.look.space), before_);
  });
  inputs.check_unchanged();
}

SampleType ImagePair::read_after(Inputs& inputs, const Reading& reading) {
  const InputFile& file = inputs.open_another(after_name_);
  const Layer* named = file.layers.named(inputs.beauty().layer->name);
  const FileLayer layer = named && named->colour ? FileLayer{&file, named} : picture_in(file);
  const Part& part = layer.part();
  if (!part.unreadable.empty()) fail("{}: {}", after_name_, part.unreadable);
  if (!part.display.same_size(window_))
    fail("{}: is {} but the glow of {} is {}; give two pictures of one size, or the padding with --pad N",
         after_name_, to_text(part.display), job_.beauty, to_text(at_origin(window_)));

  const bool holds_codes = is_coded(layer.type());
  if (!holds_codes && job_.viewing.changes_anything())
    fail_usage("--view and --exposure say how an AFTER of integers was made, and {} holds floats",
               after_name_);
  const ColourSpace stored = inputs.stored_space(layer);
  const bool has_alpha = layer.layer->alpha && !reading.alpha_is_data;
  encoding_ = {.space = holds_codes ? stored : stored.linear(),
               .is_straight = has_alpha && part.unassociated_alpha,
               .has_stored_alpha = has_alpha && holds_codes && reading.alpha &&
                                   inputs.guesses().get<AlphaIs>() != AlphaIs::opaque,
               .exposure = job_.viewing.exposure};
  code_ = holds_codes ? 1 / static_cast<float>((1 << part.bits) - 1) : 0;

  std::vector<size_t> channels(layer.layer->colour->begin(), layer.layer->colour->end());
  if (encoding_.is_straight) channels.push_back(*layer.layer->alpha);
  const Recolour decode(stored, layer.type(), encoding_.space);
  after_ = blank(window_);
  const auto bands = cut(part.display.y, round_up(strip_rows, part.block_rows));
  pool().for_each(bands.size(), [&](size_t i) {
    std::vector<Plane> planes = file.reader->read(layer.layer->part, channels, bands[i]);
    for (Plane& plane : planes)
      plane = plane.framed({part.display.x, bands[i]}).moved(window_.x.begin, window_.y.begin);
    paste(finite(over_black(decode({planes[0], planes[1], planes[2]}),
                            encoding_.is_straight ? planes[3] : Plane()),
                 holds_codes),
          after_);
  });
  return layer.type();
}

Report ImagePair::report_on(const Look& look) const {
  Inputs inputs(job_, pool().size());
  Report report;
  inputs.describe(report);
  read_inputs(inputs, job_, look, context_, report);
  return report;
}

bool ImagePair::can_recover(const Look& look) const {
  Look trial = look;
  trial.glows[0].source.recover.reset();
  Inputs inputs(job_, pool().size());
  Report unread;
  return read_inputs(inputs, job_, trial, context_, unread).wiring.glows[0].recover > 1;
}

void ImagePair::render(const Look& look, bool with_glow, std::span<const Range> bands, const Use& use) const {
  Inputs inputs(job_, pool().size());
  Report unread;
  Frame frame = start_frame(inputs, job_, look, {Show::Kind::beauty}, context_, unread);
  frame.spread_all_cells();
  frame.spread(nullptr);
  const Canvas& canvas = frame.reading().canvas;
  const Frame::Painter beauty_alone = [&](Band& band) {
    const ResultBand rows = frame.result(band, false);
    const RgbPlanes colour = to_float(rows.shown);
    std::vector planes(colour.begin(), colour.end());
    if (!alpha_.empty()) planes.push_back(to_float(rows.alpha));
    return planes;
  };
  const Frame::Painter result = [&](Band& band) {
    const Box first = canvas.cell().place;
    const auto index = static_cast<int>(band.cell());
    const Box own = canvas.cell(index % canvas.cells.columns, index / canvas.cells.columns).place;
    const RgbPlanes beauty = each_plane(beauties_.at(look.space), [&](const Plane& plane) {
      return plane.moved(first.x.begin - own.x.begin, first.y.begin - own.y.begin)
          .cropped({first.x, band.rows()});
    });
    const RgbPlanes colour = frame.graph(band).composite(frame.plan().result, beauty).on_host().planes();
    return std::vector(colour.begin(), colour.end());
  };
  pool().for_each(bands.size(),
                  [&](size_t i) { use(frame.paint(bands[i], with_glow ? result : beauty_alone)); });
}

RgbPlanes ImagePair::compared(const ResultBand& band, Space space) const {
  const auto [red, green, blue, alpha] = encoders_.at(space).rgba(band);
  return finite(over_black({red, green, blue}, encoding_.is_straight ? alpha : Plane()), code_ > 0);
}

RgbPlanes ImagePair::compared_rows(const RgbPlanes& light, Space space) const {
  const auto rows = [&](const Plane& plane) { return plane.cropped(light[0].box()); };
  return compared({.shown = light, .before = each_plane(beauties_.at(space), rows), .alpha = rows(alpha_)},
                  space);
}

RgbPlanes ImagePair::picture_of(const Look& look) const {
  RgbPlanes picture = blank(window_);
  render(look, true, cut(window_.y, strip_rows), [&](const std::vector<Plane>& band) {
    paste(compared_rows({band[0], band[1], band[2]}, look.space), picture);
  });
  return picture;
}

Samples ImagePair::light_of(const Look& look, const SamplePoints& points) const {
  Samples light(points.shares.size());
  render(look, true, points.strips, [&](const std::vector<Plane>& band) { points.gather(band, light); });
  return light;
}

}  // namespace glow
