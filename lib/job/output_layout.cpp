#include "job/output_layout.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "io/cryptomatte.h"
#include "io/files.h"
#include "look/look_file.h"

namespace glow {
namespace {

using From = OutputLayout::Slot::From;

SampleType usual_type(const Format& format, const Part& beauty, SampleType own) {
  if (format.is_exr() && is_coded(own)) return beauty.bits > 10 ? SampleType::float32 : SampleType::half;
  // Few programs read a TIFF of halves.
  const bool keeps_own = format.holds(own) && (own != SampleType::half || format.is_exr());
  return keeps_own ? own : format.types[0];
}

class Planner {
 public:
  Planner(const std::string& path, const OutputRole& role, const FrameJob& job, const Inputs& inputs,
          Report& report)
      : path_(path),
        role_(role),
        job_(job),
        inputs_(inputs),
        report_(report),
        beauty_(inputs.beauty()),
        format_(output_format_for(path)),
        same_format_(format_.plugin == inputs.origin().format().plugin),
        chosen_type_(job.type && format_.holds(*job.type) ? job.type : std::nullopt),
        type_(chosen_type_.value_or(same_format_ ? beauty_.type()
                                                 : usual_type(format_, beauty_.part(), beauty_.type()))) {}

  OutputLayout plan() {
    Part& part = layout_.request.part;
    layout_.request.format = &format_;
    part.display = role_.display;
    part.data = format_.is_exr() ? role_.frame : role_.display;
    part.pixel_aspect = beauty_.part().pixel_aspect;
    part.orientation = beauty_.part().orientation;
    choose_colour();
    list_channels();
    choose_compression();
    if (role_.kind == OutputRole::Kind::result) keep_metadata();
    if (format_.is_exr())
      layout_.request.text.push_back(
          {beauty_.layer->part, std::string(look_attribute), to_look_file(job_.look)});
    return std::move(layout_);
  }

 private:
  void choose_colour() {
    Part& part = layout_.request.part;
    const ColourSpace stored = inputs_.stored_space(beauty_);
    const bool from_codes = is_coded(beauty_.type());
    const bool is_stated = !job_.colour_space.empty();
    if (!is_coded(type_)) {
      part.colour_space = from_codes ? stored.linear() : stored;
      // Only EXR can say what its primaries are.
      if (!format_.is_exr() && !is_stated) part.colour_space.primaries = rec709_primaries;
      return;
    }
    layout_.view = job_.view;
    const bool keeps_space = from_codes && (same_format_ || is_stated) && job_.view.empty();
    part.colour_space = keeps_space ? stored : srgb_space();
    if (!keeps_space) part.colour_space.primaries = rec709_primaries;

    part.bits = 8 * size_of(type_);
    if (!chosen_type_ && same_format_) part.bits = beauty_.part().bits;
    if (!chosen_type_ && !from_codes && format_.plugin == "dpx") part.bits = 10;
    layout_.dither =
        type_ == SampleType::uint8 && (beauty_.type() != SampleType::uint8 || !job_.view.empty());
  }

  void add(std::string name, SampleType type, OutputLayout::Slot slot) {
    auto& channels = layout_.request.part.channels;
    if (std::ranges::count(channels, name, &Channel::name) > 0) {
      fail("{}: cannot add the channel {}: {} already has one", path_, name, inputs_.origin().path());
    }
    channels.push_back({std::move(name), type});
    layout_.slots.push_back(slot);
  }

  From alpha_source() {
    const bool is_straight = format_.alpha == Format::Alpha::unassociated ||
                             (format_.alpha == Format::Alpha::either && beauty_.part().unassociated_alpha);
    // In these formats a glow map in alpha would hide the picture.
    const bool hides = role_.alpha_is_data && format_.alpha == Format::Alpha::unassociated;
    const bool opaque = job_.alpha == AlphaChoice::opaque || (job_.alpha == AlphaChoice::automatic && hides);
    layout_.request.part.unassociated_alpha = is_straight;
    layout_.uncovers = is_straight && !opaque && !role_.alpha_is_data;
    return opaque ? From::opaque : From::alpha;
  }

  /// Whether channels keep their names and types, and those that are not colour come along.
  bool is_copy() const { return role_.kind == OutputRole::Kind::result && same_format_; }

  /// In the place of one of the beauty's channels.
  void add_own(size_t channel, const std::string& usual_name, OutputLayout::Slot slot) {
    const Channel& own = beauty_.part().channels[channel];
    add(is_copy() ? own.name : usual_name, is_copy() && !chosen_type_ ? own.type : type_, slot);
  }

  void list_colour() {
    const Layer& layer = *beauty_.layer;
    const size_t first = (*layer.colour)[0];
    if (layer.is_grey() && role_.is_grey && format_.holds_grey && layout_.view.empty())
      return add_own(first, "Y", {From::colour, 1});
    const std::string& name = beauty_.part().channels[first].name;
    const std::string prefix = is_copy() ? name.substr(0, name.rfind('.') + 1) : "";
    for (size_t c = 0; c < 3; ++c) {
      layer.is_grey() ? add(prefix + "RGB" [c], type_, { From::colour, c })
                      : add_own((*layer.colour)[c], {"RGB"[c]}, {From::colour, c});
    }
    if (layer.is_grey())
      report_.notes.push_back(fmt::format("{}: is RGB, although the beauty is grey", path_));
  }

  void list_channels() {
    list_colour();
    if (role_.kind != OutputRole::Kind::result) return;
    const Layer& layer = *beauty_.layer;
    const std::vector<Channel>& own = beauty_.part().channels;
    if (layer.alpha && format_.alpha != Format::Alpha::none) add_own(*layer.alpha, "A", {alpha_source()});
    for (size_t channel = 0; channel < own.size() && is_copy(); ++channel) {
      if (std::ranges::count(*layer.colour, channel) > 0 || layer.alpha == channel) continue;
      add(own[channel].name, format_.is_exr() ? own[channel].type : type_, {From::beauty_channel, channel});
    }
    for (size_t c = 0; c < 3 && format_.is_exr() && !job_.add_layer.empty(); ++c)
      add(job_.add_layer + '.' + "RGB" [c], type_, { From::glow, c });
    check_count(path_, std::ssize(layout_.slots), limits::channels, "channels");
  }

  void choose_compression() {
    Compression& compression = layout_.request.compression;
    if (job_.compression && format_.find_codec(job_.compression->name)) {
      compression = *job_.compression;
      return protect_identifiers(compression.name);
    }
    const Codec* own = same_format_ ? format_.find_codec(beauty_.part().compression) : nullptr;
    compression.name = own && own->lossless ? own->name : format_.codecs[0].name;
    if (own && !own->lossless && format_.is_exr()) {
      report_.notes.push_back(fmt::format(
          "{}: is written as zip, because {} would lose more (change with --compression)", path_, own->name));
    }
  }

  void protect_identifiers(const std::string& codec) const {
    const bool alters_floats = codec == "pxr24" || codec.starts_with("dwa");
    if (!alters_floats || role_.kind != OutputRole::Kind::result) return;
    for (const Cryptomatte& cryptomatte : find_cryptomattes(*beauty_.file->reader, beauty_.file->layers)) {
      if (std::ranges::any_of(cryptomatte.ranks,
                              [&](const auto& rank) { return rank.ids.part == beauty_.layer->part; })) {
        fail("{}: the lossy {} would destroy the Cryptomatte {}; use zip or piz", path_, codec,
             cryptomatte.name);
      }
    }
  }

  void keep_metadata() {
    const Reader& origin = inputs_.origin();
    layout_.request.origin = &origin;
    layout_.request.origin_part = beauty_.layer->part;
    const auto folder = [](const std::string& file) {
      return resolved_path(std::filesystem::absolute(file).parent_path());
    };
    if (!format_.is_exr() || !same_format_ || folder(path_) == folder(origin.path())) return;
    try {
      layout_.request.text = embed_sidecars(origin);
    } catch (const Error& error) {
      report_.warnings.push_back(fmt::format("{}; {} will lack it too", error.what(), path_));
    }
  }

  const std::string& path_;
  const OutputRole& role_;
  const FrameJob& job_;
  const Inputs& inputs_;
  Report& report_;
  const FileLayer& beauty_;
  const Format& format_;
  bool same_format_;
  std::optional<SampleType> chosen_type_;
  SampleType type_;
  OutputLayout layout_;
};

}  // namespace

OutputLayout lay_out(const std::string& path, const OutputRole& role, const FrameJob& job,
                     const Inputs& inputs, Report& report) {
  return Planner(path, role, job, inputs, report).plan();
}

}  // namespace glow
