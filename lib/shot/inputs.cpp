#include "shot/inputs.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "io/module.h"
#include "io/upright.h"

namespace glow {
namespace {

/// Where the source comes from the beauty's own part, up to this much of it is decoded once, not twice.
constexpr uint64_t kept_bytes = uint64_t{32} << 20;

/// A mask that states no orientation is turned as the beauty is if it has the size that the beauty is stored
/// at. Otherwise it is taken to be upright.
int orientation_of_mask(const Part& mask, const Part& beauty) {
  return mask.orientation == 1 && mask.display.same_size(beauty.display) ? beauty.orientation
                                                                         : mask.orientation;
}

bool keeps_orientation(const FrameJob& job) {
  // Angles, and images other than the mask, refer to the upright picture, so with those the beauty must be
  // turned.
  const bool has_direction =
      job.look.traits().has_direction || job.files_read().size() > (job.mask.empty() ? 1U : 2U);
  const std::vector<std::string> outputs = job.files_written();
  return !job.makes_sheet() && !has_direction && !outputs.empty() &&
         std::ranges::all_of(outputs,
                             [&](const std::string& path) { return job.format_of(path).holds_orientation; });
}

/// One of our own spaces, or else one of OpenColorIO's.
ColourSpace find_colour_space(const std::string& name) {
  if (auto space = known_colour_space(name)) return *space;
  return colour_module().find_colour_space(name);
}

/// Absent if the configuration does not have it, or cannot be loaded. The file is then taken as linear.
std::optional<ColourSpace> ask_ocio_for(const std::string& label) {
  try {
    return colour_module().find_colour_space(label);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Inputs::Inputs(const FrameJob& job, int threads) : InputFiles(job, {}, threads), guesses_(job.assumed) {
  const auto fourth = guesses_.get<FourthChannelIs>();
  auto beauty = open(job.beauty, fourth ? std::optional(fourth == FourthChannelIs::alpha) : std::nullopt);
  if (const Part& part = beauty->parts()[0]; part.alpha_is_undeclared)
    guesses_.settle(
        [&] { return part.channels.size() == 4 ? FourthChannelIs::alpha : FourthChannelIs::padding; });
  line_up(std::move(beauty), job.mask.empty() ? nullptr : open(job.mask));
}

void Inputs::line_up(std::shared_ptr<const Reader> beauty, std::shared_ptr<const Reader> mask) {
  origin_ = beauty;
  // Kernels compute positions in 32 bits, which windows far from 0, 0 would overflow.
  beauty = at_origin(beauty);
  if (mask) mask = at_origin(mask);
  const Part& stored = origin_->parts()[0];
  const int mask_orientation = mask ? orientation_of_mask(mask->parts()[0], stored) : stored.orientation;
  if (!keeps_orientation(job_) || mask_orientation != stored.orientation) {
    beauty = upright(beauty, stored.orientation);
    if (mask) mask = upright(mask, mask_orientation);
  }
  files_.emplace_back(beauty);
  if (mask) mask_ = &files_.emplace_back(mask);
  if (!job_.colour_space.empty()) chosen_space_ = find_colour_space(job_.colour_space);
  choose_beauty();

  view_ = beauty_.file->layers.meaning(*beauty_.layer).view;
  for (InputFile& file : files_) file.layers.prefer(view_);

  const Part& part = beauty_.part();
  if (!chosen_space_ && !part.foreign_label.empty()) foreign_space_ = ask_ocio_for(part.foreign_label);
  const Box frame = hull(part.data, part.display);
  checked_window(origin_->path() + ": the union of the data and display windows", frame.x.begin,
                 frame.y.begin, frame.x.end - 1, frame.y.end - 1);
  display_ = part.display;
  geometry_ = {frame, part.display, part.pixel_aspect, is_on_its_side(part.orientation),
               stored_space(beauty_).gamut()};
  for (size_t channel = 0; channel < part.channels.size(); ++channel)
    want(*beauty_.file, {beauty_.layer->part, channel});
  if (origin_->format().is_exr() && !job_.decoded) streams_.begin()->second.keep(kept_bytes);
  origin_->expect_passes();
}

void Inputs::choose_beauty() {
  const InputFile& file = files_.front();
  const std::string& path = file.reader->path();
  const std::string& name = job_.beauty_layer;
  beauty_ = {&file, name.empty() ? file.layers.main("--beauty-layer") : file.layers.named(name)};
  if (!beauty_ && !name.empty())
    fail("{}: has no layer '{}'; its layers are {}", path, name, file.layers.names());
  const std::string& unreadable = (beauty_ ? beauty_.part() : file.reader->parts()[0]).unreadable;
  if (!unreadable.empty()) fail("{}: {}", path, unreadable);
  if (!beauty_ || !beauty_.layer->colour) {
    fail("{}: has no colour layer{}; its layers are {}", path, name.empty() ? "" : " of that name",
         file.layers.names());
  }
  for (const size_t channel : beauty_.layer->channels) {
    if (beauty_.part().channels[channel].type == SampleType::uint32) {
      fail("{}: the layer {} holds identifiers, not colour; choose another with --beauty-layer", path,
           beauty_.layer->name);
    }
  }
}

std::vector<const InputFile*> Inputs::files() const {
  if (mask_) return {mask_, beauty_.file};
  return {beauty_.file};
}

ColourSpace Inputs::stored_space(const FileLayer& layer) const {
  // --colorspace is meant for files like the beauty, and not for a PNG mask beside an EXR.
  const bool is_chosen = chosen_space_ && is_coded(layer.type()) == is_coded(beauty_.type());
  const ColourSpace& own = layer.part().colour_space;
  if (foreign_space_ && layer.part().foreign_label == beauty_.part().foreign_label) return *foreign_space_;
  if (!is_chosen) return own;
  ColourSpace space = *chosen_space_;
  if (!space.primaries) space.primaries = own.primaries;
  space.exposure = own.exposure;
  return alike(space, own) && own.primaries ? own : space;
}

void Inputs::read_ahead(ThreadPool& pool, const std::function<bool()>& is_time) const {
  const FileStream& stream = streams_.at({beauty_.file, beauty_.layer->part});
  const std::vector<Range> blocks = stream.kept_blocks();
  pool.for_each(blocks.size(), [&](size_t i) {
    if (!is_time()) stream.read(blocks[i], 0);
  });
}

void Inputs::stop_keeping() {
  for (auto& [key, stream] : streams_) stream.stop_keeping();
}

void Inputs::describe(Report& report) const {
  const Part& part = beauty_.part();
  const std::string& path = origin_->path();
  if (job_.beauty_layer.empty() && (origin_->parts().size() > 1 || !beauty_.layer->is_bare)) {
    report.notes.push_back(
        fmt::format("the beauty is {}{} (change with --beauty-layer)", beauty_.title(),
                    origin_->parts().size() > 1 ? fmt::format(", in part {}", beauty_.layer->part) : ""));
  }
  const bool is_guess = part.colour_space_assumed || origin_->format().plugin == "dpx";
  if (is_guess && !chosen_space_ && is_coded(beauty_.type())) {
    report.notes.push_back(
        fmt::format("{}: its transfer curve is assumed to be {} (change with --colorspace)", path,
                    part.colour_space.name()));
  }
  if (!part.foreign_label.empty() && !chosen_space_ && !foreign_space_) {
    report.notes.push_back(fmt::format(
        "{}: its colour space '{}' is not known, and is taken as linear (change with --colorspace)", path,
        part.foreign_label));
  }
  if (part.has_mip_levels)
    report.warnings.push_back(fmt::format("{}: its smaller mip levels are dropped", path));
  for (const InputFile* file : files()) {
    if (file->reader->parts()[0].has_more_frames && job_.frame != 1)
      report.warnings.push_back(
          fmt::format("{}: is an animation, and only its first frame is used", file->reader->path()));
  }
}

}  // namespace glow
