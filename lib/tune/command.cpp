#include "tune/command.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "io/frames.h"
#include "look/load.h"
#include "sequence/command_line.h"

namespace glow {
namespace {

using Words = std::vector<std::string>;

void add_option(Words& words, std::string_view name, const std::string& value) {
  if (value.empty()) return;
  words.push_back(fmt::format("--{}", name));
  if (value.starts_with('-')) {
    words.back() += "=" + value;
  } else {
    words.push_back(value);
  }
}

/// Absent unless they load as that very look.
std::optional<Words> options_for(const Look& look) {
  Words words;
  LookRequest request;
  try {
    for (size_t glow = 0; glow < look.glows.size(); ++glow) {
      if (look.glows.size() > 1) {
        add_option(words, "look", "default");
        request.add_look("default");
      }
      for (const Setting& setting : changed_settings(look, glow)) {
        const Field& field = *setting.field;
        const std::string text = setting.term ? to_text(*setting.term) : setting.text;
        field.kind == Field::Kind::flag ? words.push_back(fmt::format("--{}", field.name))
                                        : add_option(words, field.name, text);
        request.add(setting.origin, text);
      }
    }
    if (to_look_file(request.load({}).look) == to_look_file(look)) return words;
  } catch (const Error&) {
    // A stored look may hold settings that conflict as options.
    return std::nullopt;
  }
  return std::nullopt;
}

/// One of the beauty's format, and a PNG too where only that is sure to take the view.
Words outputs_for(const FrameJob& job, bool is_of_many_files) {
  std::filesystem::path name = "glow_" + std::filesystem::path(job.beauty).filename().string();
  if (is_of_many_files && !FramePattern(name.string()).has_number())
    name.replace_extension(".####" + name.extension().string());
  if (has_video_extension(job.beauty) || extension_of(job.beauty) == ".gif") return {name};
  const std::string png = std::filesystem::path(name).replace_extension(".png");
  const Format* format = format_for(job.beauty);
  if (!format || format->types.empty()) return {png};
  return job.viewing.changes_anything() && !std::ranges::all_of(format->types, is_coded) ? Words{name, png}
                                                                                         : Words{name};
}

}  // namespace

std::string command_for(const FrameJob& job, bool is_of_many_files, const Words& options,
                        const std::string& look_file) {
  Words words{"glowtool"};
  for (const std::string& name : {job.beauty, job.mask}) {
    if (!name.empty()) words.push_back(name.starts_with('-') ? "./" + name : name);
  }
  for (const std::string& output : outputs_for(job, is_of_many_files))
    words.insert(words.end(), {"-o", output});
  std::ranges::copy(options_for(job.look).value_or(Words{"--look=" + look_file}), std::back_inserter(words));
  std::ranges::copy(options, std::back_inserter(words));
  add_option(words, "view", job.viewing.view);
  add_option(words, "display", job.viewing.display);
  add_option(words, "view-look", job.viewing.look);
  if (job.viewing.exposure != 0) add_option(words, "exposure", to_text(job.viewing.exposure));
  if (job.show.kind == Show::Kind::source) add_option(words, "show", "source");
  if (job.show.kind == Show::Kind::glow) add_option(words, "show", "glow");
  return shell_words(words);
}

}  // namespace glow
