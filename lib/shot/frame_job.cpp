#include "shot/frame_job.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "look/values.h"
#include "plan/plan.h"

namespace glow {
namespace {

using Formats = std::vector<const Format*>;

// With several outputs an option applies to those that can take it, so it is wrong only if none can.
void check_type(SampleType type, const Formats& formats) {
  if (std::ranges::any_of(formats, [&](const Format* format) { return format->holds(type); })) return;
  std::vector<std::string> names;
  for (const SampleType held : formats[0]->types) names.emplace_back(name_of(held));
  fail_usage("--type: {} cannot hold {}; it holds {}", formats[0]->name, name_of(type), list_names(names));
}

void check_compression(const Compression& compression, const Formats& formats) {
  bool is_used = false;
  for (const Format* format : formats) {
    const Codec* codec = format->find_codec(compression.name);
    is_used = is_used || codec;
    if (!codec || !compression.level) continue;
    if (codec->highest_level == 0) fail_usage("--compression: {} takes no level", codec->name);
    if (*compression.level < codec->lowest_level || *compression.level > codec->highest_level) {
      fail_usage("--compression: the level of {} is from {} to {}", codec->name, codec->lowest_level,
                 codec->highest_level);
    }
  }
  if (is_used) return;
  if (formats[0]->codecs.empty())
    fail_usage("--compression is not for {}; a movie has --codec", formats[0]->name);
  std::vector<std::string> names;
  for (const Codec& codec : formats[0]->codecs) names.emplace_back(codec.name);
  fail_usage("--compression: {} has no '{}'; it has {}", formats[0]->name, compression.name,
             list_names(names));
}

std::vector<std::string> copies_of(const std::vector<std::string*>& names) {
  std::vector<std::string> copies;
  copies.reserve(names.size());
  for (const std::string* name : names) copies.push_back(*name);
  return copies;
}

}  // namespace

bool names_a_file(const std::string& name) { return format_for(name) || has_video_extension(name); }

const Format& FrameJob::format_of(const std::string& output) const {
  const auto sink = sinks.find(output);
  return sink == sinks.end() ? output_format_for(output) : *sink->second.format;
}
std::vector<std::string*> FrameJob::input_names() {
  std::vector<std::string*> names{&beauty};
  if (!mask.empty()) names.push_back(&mask);
  if (names_a_file(protect) && !protected_objects(*this)) names.push_back(&protect);
  std::ranges::copy(files_in(look, names_a_file), std::back_inserter(names));
  return names;
}

std::vector<std::string*> FrameJob::output_names() {
  std::vector<std::string*> names;
  names.reserve(outputs.size() + 1);
  for (std::string& output : outputs) names.push_back(&output);
  if (!glow_out.empty()) names.push_back(&glow_out);
  return names;
}

std::vector<std::vector<Setting>> FrameJob::tiles() const {
  std::vector<std::vector<Setting>> all(1);
  for (const Wedge& wedge : wedges) {
    const auto row = std::exchange(all, {});
    for (const Setting& setting : wedge) {
      for (const auto& tile : row) all.emplace_back(tile).push_back(setting);
    }
  }
  return all;
}

std::vector<Look> FrameJob::looks() const {
  std::vector<Look> all;
  for (const auto& settings : tiles()) all.push_back(with_settings(look, settings));
  return all;
}

std::vector<std::string> FrameJob::files_read() const {
  std::vector<std::string> paths = copies_of(FrameJob(*this).input_names());
  for (Look& tile : wedges.empty() ? std::vector<Look>{} : looks()) {
    for (const std::string* path : files_in(tile, names_a_file)) {
      if (!std::ranges::contains(paths, *path)) paths.push_back(*path);
    }
  }
  return paths;
}

std::vector<std::string> FrameJob::files_written() const { return copies_of(FrameJob(*this).output_names()); }

std::optional<std::string> protected_objects(const FrameJob& job) {
  constexpr std::string_view mark = "crypto:";
  return lower(job.protect).starts_with(mark) ? std::optional(job.protect.substr(mark.size())) : std::nullopt;
}

void check_frame_number(const FrameJob& job) {
  if (!job.frame && std::ranges::any_of(job.looks(), is_animated))
    fail_usage("the look is animated, but {} has no frame number; give one with --frame", job.beauty);
}

Show parse_show(std::string_view text) {
  constexpr std::string_view octave = "octave:";
  if (lower(text).starts_with(octave))
    return {Show::Kind::octave, parse_integer(text.substr(octave.size()), 1)};
  return {static_cast<Show::Kind>(parse_choice(text, "result|source|glow|octave:K|buffers"))};
}

Wedge parse_wedge(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) fail_usage("'{}' is not of the form FIELD=A,B,C", text);
  const Field& field = find_field(trim(text.substr(0, equals)));
  const std::string_view values = text.substr(equals + 1);
  Wedge wedge;
  for (const std::string_view value : split(values, values.contains(';') ? ';' : ',')) {
    if (!value.empty()) wedge.push_back({&field, std::string(value), fmt::format("--wedge {}", field.name)});
  }
  if (wedge.empty()) fail_usage("'{}' has no values", text);
  return wedge;
}

void check_sheet(const FrameJob& job) {
  constexpr size_t most_tiles = 100;
  if (job.wedges.size() > 2) fail_usage("--wedge: a sheet has room for two, its columns and its rows");
  size_t tiles = 1;
  for (const Wedge& wedge : job.wedges) tiles *= wedge.size();
  if (tiles > most_tiles) fail_usage("--wedge: {} pictures are past the limit of {}", tiles, most_tiles);
  if (!job.wedges.empty() && job.show.kind == Show::Kind::buffers)
    fail_usage("--wedge cannot be used with --show buffers");
  if (!job.glow_out.empty() || !job.add_layer.empty()) {
    fail_usage("--glow-out and --add-layer cannot be used with a contact sheet");
  }
}

void check_options(const FrameJob& job) {
  Formats formats;
  for (const std::string& path : job.files_written()) formats.push_back(&job.format_of(path));
  if (formats.empty()) fail_usage("there is no output; name one with -o");
  if (job.type) check_type(*job.type, formats);
  if (job.compression) check_compression(*job.compression, formats);
  if (job.makes_sheet()) check_sheet(job);

  const auto is_exr = [&](const std::string& path) { return job.format_of(path).is_exr(); };
  if (!job.add_layer.empty() && std::ranges::none_of(job.outputs, is_exr))
    fail_usage("--add-layer needs an EXR output");
  if (job.viewing.changes_anything() && std::ranges::none_of(formats, [](const Format* format) {
        return std::ranges::any_of(format->types, is_coded);
      })) {
    fail_without_integers(job.viewing, ", such as a PNG");
  }
  if (job.alpha == AlphaChoice::keep &&
      std::ranges::all_of(formats, [](const Format* format) { return format->alpha == Format::Alpha::none; }))
    fail_usage("--alpha: {} has no alpha to keep", formats[0]->name);
  if (job.show.kind != Show::Kind::octave) return;
  const int octaves = std::ranges::max(job.looks(), {}, &Look::octave_count).octave_count();
  if (job.show.octave > octaves)
    fail_usage("--show: there is no octave {}; this look has {}", job.show.octave, octaves);
}

void fail_without_integers(const Viewing& viewing, std::string_view advice) {
  fail_usage("{} needs an output of integers{}", viewing.has_view() ? "--view" : "--exposure", advice);
}

void announce_files(const FrameJob& job, FileGuard& guard) {
  for (const std::string& path : job.files_written()) guard.will_write(path);
  for (const std::string& path : job.files_read()) guard.will_read(path);
}

}  // namespace glow
