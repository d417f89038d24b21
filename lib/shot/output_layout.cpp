#include "shot/output_layout.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "io/cryptomatte.h"
#include "io/files.h"
#include "io/labels/exif.h"
#include "look/look_file.h"
#include "shot/find_view.h"
#include "shot/stamp.h"

namespace glow {
namespace {

using From = OutputLayout::Slot::From;

SampleType usual_type(const Format& format, const Part& beauty, SampleType own) {
  if (format.is_exr() && is_coded(own)) return beauty.bits > 10 ? SampleType::float32 : SampleType::half;
  // Few programs read a TIFF of halves.
  const bool keeps_own = format.holds(own) && (own != SampleType::half || format.is_exr());
  return keeps_own ? own : format.types[0];
}

std::optional<SampleType> chosen_type(const Format& format, const FrameJob& job) {
  if (format.is_movie) return format.types[0];
  return job.type && format.holds(*job.type) ? job.type : std::nullopt;
}

class Planner {
 public:
  Planner(const std::string& path, const OutputRole& role, const FrameJob& job, const Inputs& inputs,
          RenderContext& context, Report& report)
      : path_(path),
        role_(role),
        job_(job),
        inputs_(inputs),
        context_(context),
        report_(report),
        beauty_(inputs.beauty()),
        format_(job.format_of(path)),
        same_format_(format_.plugin == inputs.origin().format().plugin),
        chosen_type_(chosen_type(format_, job)),
        type_(chosen_type_.value_or(same_format_ ? beauty_.type()
                                                 : usual_type(format_, beauty_.part(), beauty_.type()))) {}

  OutputLayout plan() {
    Part& part = layout_.request.part;
    layout_.request.format = &format_;
    layout_.dx = -role_.display.x.begin;
    layout_.dy = -role_.display.y.begin;
    if (format_.is_exr() && role_.kind != OutputRole::Kind::sheet) {
      const Box& stored = inputs_.origin().parts()[beauty_.layer->part].display;
      layout_.dx = stored.x.begin;
      layout_.dy = stored.y.begin;
    }
    part.display = role_.display.moved(layout_.dx, layout_.dy);
    part.data = (format_.is_exr() ? role_.frame : role_.display).moved(layout_.dx, layout_.dy);
    if (std::max(part.data.width(), part.data.height()) > format_.longest_side) {
      fail("{}: is {}, past {}'s limit of {} pixels a side", path_, to_text(part.data), format_.name,
           format_.longest_side);
    }
    part.pixel_aspect = beauty_.part().pixel_aspect;
    part.orientation = beauty_.part().orientation;
    layout_.working_space = inputs_.working_space(job_.look);
    is_coded(type_) ? choose_codes() : choose_floats();
    list_channels();
    choose_compression();
    if (role_.kind != OutputRole::Kind::sheet) keep_metadata();
    part.metadata.stamp = stamp_for(job_, path_);
    if (format_.is_exr())
      layout_.request.text.push_back(
          {beauty_.layer->part, std::string(look_attribute), to_look_file(job_.look)});
    Encoding& encoding = layout_.encoding;
    encoding.space = part.colour_space;
    encoding.type = part.channels[0].type;
    encoding.quantisation = {part.bits, type_ == SampleType::uint8};
    encoding.is_straight = part.unassociated_alpha;
    return std::move(layout_);
  }

 private:
  bool is_stated() const { return !job_.colour_space.empty(); }
  bool is_padded() const { return !role_.display.same_size(beauty_.part().display); }

  bool shows_light_alone() const {
    return role_.kind == OutputRole::Kind::glow || job_.show.kind == Show::Kind::glow ||
           job_.show.kind == Show::Kind::octave;
  }

  void choose_floats() {
    const ColourSpace stored = inputs_.stored_space(beauty_);
    const bool keeps_curve =
        !is_coded(beauty_.type()) && (same_format_ || (is_stated() && format_.can_label(stored)));
    ColourSpace& space = layout_.request.part.colour_space = keeps_curve ? stored : stored.linear();
    if (same_format_ && role_.kind != OutputRole::Kind::sheet) return;
    space.exposure = 1;
    // Most programs take floats in the other formats to be Rec. 709 whatever they say, and floats lose
    // nothing by it.
    if (!format_.is_exr() && !is_stated() && !alike(space.gamut(), rec709_primaries))
      space = {{}, rec709_primaries};
  }

  /// The space that the output would best be in, if its format can say so.
  ColourSpace wanted_codes() const {
    if (layout_.encoding.view) return layout_.encoding.view->display;
    ColourSpace stored = inputs_.stored_space(beauty_);
    // Log and linear codes are made fit to look at, as a render is, unless the format stays the same. So are
    // HDR codes that would lose their depth or their label.
    const bool is_for_a_display = stored.curve.is_hdr()
                                      ? type_ == SampleType::uint16 && format_.can_label(stored)
                                      : stored.suits_a_profile() && !stored.is_linear();
    const bool says_more =
        stored.curve.is_hdr() || !stored.profile.empty() || !alike(stored.gamut(), rec709_primaries);
    const bool keeps =
        is_coded(beauty_.type()) && (same_format_ || is_stated() || (is_for_a_display && says_more));
    return keeps ? stored : srgb_space();
  }

  void choose_codes() {
    Part& part = layout_.request.part;
    part.bits = 8 * size_of(type_);
    if (!chosen_type_ && same_format_) part.bits = beauty_.part().bits;
    if (!chosen_type_ && !is_coded(beauty_.type()) && format_.plugin == "dpx") part.bits = 10;
    layout_.encoding.view = find_view(job_.viewing, layout_.working_space, type_, context_);
    layout_.encoding.exposure = job_.viewing.exposure;
    // A Radiance file's exposure was chosen for looking at it, so a picture for a display keeps it.
    layout_.working_space.exposure = 1;

    ColourSpace& space = part.colour_space = wanted_codes();
    if (const auto codes = cicp_of(space); codes && !codes->is_full_range)
      space = *space_of(*codes, part.bits);
    if (format_.can_label(space) || (same_format_ && !layout_.encoding.view)) return;
    report_.notes.push_back(fmt::format("{}: is converted to sRGB, because {} cannot say that it is {}",
                                        path_, format_.name, space.name()));
    space = srgb_space();
  }

  void add(std::string name, SampleType type, OutputLayout::Slot slot) {
    auto& channels = layout_.request.part.channels;
    if (std::ranges::contains(channels, name, &Channel::name)) {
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
    layout_.encoding.has_stored_alpha = (is_straight || is_coded(type_)) && !opaque && !role_.alpha_is_data;
    return opaque ? From::opaque : From::alpha;
  }

  /// Whether channels keep their names and types, and those that are not colour come along.
  bool is_copy() const { return role_.kind == OutputRole::Kind::result && same_format_; }

  /// Adds a channel that stands for one of the beauty's, whose name and type a copy keeps.
  void add_own(size_t channel, const std::string& usual_name, OutputLayout::Slot slot) {
    const Channel& own = beauty_.part().channels[channel];
    add(is_copy() ? own.name : usual_name, is_copy() && !chosen_type_ ? own.type : type_, slot);
  }

  /// For a channel that is added to the beauty's layer.
  std::string prefix() const {
    const std::string& name = beauty_.part().channels[(*beauty_.layer->colour)[0]].name;
    return is_copy() ? name.substr(0, name.rfind('.') + 1) : "";
  }

  void list_colour() {
    const Layer& layer = *beauty_.layer;
    const size_t first = (*layer.colour)[0];
    if (layer.is_grey() && role_.is_grey && format_.holds_grey && !layout_.encoding.view)
      return add_own(first, "Y", {From::colour, 1});
    for (size_t c = 0; c < 3; ++c) {
      layer.is_grey() ? add(prefix() + "RGB" [c], type_, { From::colour, c })
                      : add_own((*layer.colour)[c], {"RGB"[c]}, {From::colour, c});
    }
    if (layer.is_grey())
      report_.notes.push_back(fmt::format("{}: is RGB, although the beauty is grey", path_));
  }

  void list_channels() {
    list_colour();
    if (role_.kind == OutputRole::Kind::sheet) return;
    const Layer& layer = *beauty_.layer;
    const std::vector<Channel>& own = beauty_.part().channels;
    // The glow alone hides nothing behind it, so by default it gets no alpha.
    const bool wants_alpha = !shows_light_alone() || job_.alpha != AlphaChoice::automatic;
    if (format_.alpha != Format::Alpha::none && wants_alpha) {
      if (layer.alpha) add_own(*layer.alpha, "A", {alpha_source()});
      if (role_.gains_alpha) add(prefix() + "A", type_, {alpha_source()});
    }
    if (role_.kind == OutputRole::Kind::glow) return;
    for (size_t channel = 0; channel < own.size() && is_copy(); ++channel) {
      if (std::ranges::contains(*layer.colour, channel) || layer.alpha == channel) continue;
      add(own[channel].name, format_.is_exr() ? own[channel].type : type_, {From::beauty_channel, channel});
    }
    for (size_t c = 0; c < 3 && format_.is_exr() && !job_.add_layer.empty(); ++c)
      add(job_.add_layer + '.' + "RGB" [c], type_, { From::glow, c });
    check_count(path_, std::ssize(layout_.slots), limits::channels, "channels");
  }

  void choose_compression() {
    if (format_.codecs.empty()) return;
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
    WriteRequest& request = layout_.request;
    request.part.metadata = beauty_.part().metadata;
    // Padding changes the size, and so does turning the picture upright.
    if (const Box& size = role_.display; !size.same_size(origin.parts()[beauty_.layer->part].display))
      request.part.metadata.exif = with_exif_size(request.part.metadata.exif, size.width(), size.height());
    request.is_same_picture = job_.show.kind == Show::Kind::result && !shows_light_alone() &&
                              !layout_.encoding.view && layout_.encoding.exposure == 0 && !is_padded();
    if (beauty_.part().has_gain_map && !shows_light_alone() && !(same_format_ && request.is_same_picture))
      report_.warnings.push_back(
          fmt::format("{}: lacks the HDR gain map of {}, which only a JPEG of the same picture can keep",
                      path_, origin.path()));
    if (!same_format_ && !origin.format().is_exr() && origin.parts().size() > 1 && !shows_light_alone())
      report_.warnings.push_back(fmt::format("{}: holds only one of the {} pages of {}", path_,
                                             origin.parts().size(), origin.path()));
    // The glow alone does not take the other parts with it.
    const bool has_more = format_.is_exr() || origin.parts().size() > 1;
    if (!same_format_ || (role_.kind == OutputRole::Kind::glow && has_more)) return;
    if (origin.parts().size() > 1 && format_.is_exr() && job_.look.cells.count() > 1 && is_padded())
      fail("{}: padding moves the cells, and the other parts of {} would no longer line up with them", path_,
           origin.path());
    request.origin = &origin;
    request.origin_part = beauty_.layer->part;
    const auto folder = [](const std::string& file) {
      return resolved_path(std::filesystem::absolute(file).parent_path());
    };
    if (!format_.is_exr() || folder(path_) == folder(origin.path())) return;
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
  RenderContext& context_;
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
                     const Inputs& inputs, RenderContext& context, Report& report) {
  return Planner(path, role, job, inputs, context, report).plan();
}

}  // namespace glow
