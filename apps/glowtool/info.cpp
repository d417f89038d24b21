#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "io/cryptomatte.h"
#include "job_options.h"
#include "look/look_file.h"
#include "movie/movie.h"
#include "shot/start_frame.h"

namespace glow::app {
namespace {

constexpr const char* info_heading =
    R"(Prints a file's layers, windows, colour space and Cryptomatte names, and what would glow.

  glowtool info FILE [MASK] [options])";

Json to_json(const Box& box) {
  return {{"x", box.x.begin}, {"y", box.y.begin}, {"width", box.width()}, {"height", box.height()}};
}

/// The same facts as lines for people and as JSON.
struct Description {
  std::string text;
  Json json;

  void line(int depth, std::string_view content) {
    text += fmt::format("{:{}}{}\n", "", 2 * depth, one_line(content));
  }

  void add_layer(const Layer& layer, const Part& part, Json& list) {
    Json channels = Json::array();
    std::vector<std::string> names;
    for (const size_t index : layer.channels) {
      const auto& [name, type] = part.channels[index];
      channels.push_back({{"name", name}, {"type", name_of(type)}});
      names.push_back(fmt::format("{} {}", name.substr(name.rfind('.') + 1), name_of(type)));
    }
    line(2, fmt::format("layer {}: {}", layer.name, fmt::join(names, ", ")));
    list.push_back({{"name", layer.name}, {"channels", channels}});
  }

  void add_movie(const MovieFacts& facts) {
    const Timing& timing = facts.timing;
    const double seconds = timing.seconds(timing.frames()) - timing.seconds(0);
    line(1, fmt::format("{} frames of {} in {:g} s, {} range", timing.frames(), facts.pixel_format, seconds,
                        facts.coding.is_full_range ? "full" : "limited"));
    for (const OtherStream& stream : facts.others)
      line(1, fmt::format("{} stream: {}", stream.kind, stream.codec));
    json["movie"] = {{"frames", timing.frames()},
                     {"seconds", seconds},
                     {"codec", facts.codec},
                     {"pixel_format", facts.pixel_format}};
  }

  void add_part(const InputFile& file, size_t index) {
    const Part& part = file.reader->parts()[index];
    const ColourSpace& space = part.colour_space;
    line(1, fmt::format("part {}{}{}: data window {}, display window {}, pixel aspect {:g}{}{}", index,
                        part.name.empty() ? "" : " ", part.name, to_text(part.data), to_text(part.display),
                        part.pixel_aspect, part.compression.empty() ? "" : ", ", part.compression));
    line(2,
         fmt::format(
             "colour space: {}{}{}", space.name(), part.colour_space_assumed ? " (assumed)" : "",
             space.primaries ? fmt::format(", chromaticities {:g}", fmt::join(*space.primaries, " ")) : ""));
    if (!space.profile.empty()) line(2, fmt::format("ICC profile: {} bytes", space.profile.size()));
    if (!part.foreign_label.empty()) line(2, "colour space named in the file: " + part.foreign_label);
    if (part.was_converted) line(2, "its colours are converted to RGB as they are read");
    if (part.has_more_frames) line(2, "is an animation");
    if (part.has_gain_map) line(2, "has an HDR gain map");
    if (part.orientation != 1) line(2, fmt::format("orientation: {}", part.orientation));
    if (!part.unreadable.empty()) line(2, "cannot be read: " + part.unreadable);
    Json layers = Json::array();
    for (const Layer& layer : file.layers.all()) {
      if (layer.part == index) add_layer(layer, part, layers);
    }
    json["parts"].push_back({{"name", part.name},
                             {"data_window", to_json(part.data)},
                             {"display_window", to_json(part.display)},
                             {"pixel_aspect", part.pixel_aspect},
                             {"compression", part.compression},
                             {"colour_space", space.name()},
                             {"colour_space_assumed", part.colour_space_assumed},
                             {"chromaticities", space.primaries ? Json(*space.primaries) : Json()},
                             {"orientation", part.orientation},
                             {"layers", layers}});
    if (const auto look = part.text.find(std::string(look_attribute)); look != part.text.end()) {
      line(2, "has been through glowtool; `glowtool looks FILE` prints the settings");
      json["look"] = look->second;
    }
  }

  void add_cryptomattes(const InputFile& file, Console& console) {
    json["cryptomattes"] = Json::array();
    for (const Cryptomatte& cryptomatte : find_cryptomattes(*file.reader, file.layers)) {
      std::vector<std::string> names;
      try {
        for (const auto& [name, id] : read_manifest(*file.reader, cryptomatte)) names.push_back(name);
      } catch (const Error& error) {
        console.warn(error.what());
      }
      line(1, fmt::format("Cryptomatte {}: {} ranks, {} names", cryptomatte.name, cryptomatte.ranks.size(),
                          names.size()));
      for (const std::string& name : names) line(2, name);
      json["cryptomattes"].push_back(
          {{"name", cryptomatte.name}, {"ranks", cryptomatte.ranks.size()}, {"names", names}});
    }
  }

  /// A file that cannot glow is still worth describing, and this says why it cannot.
  void add_glow(const FrameJob& job, RenderContext& renderer) {
    try {
      Inputs inputs(job, renderer.pool.size());
      Report report;
      read_inputs(inputs, job, job.look, renderer, report);
      line(1, "beauty: " + inputs.beauty().layer->name);
      line(1, "would glow: " + report.source);
      const std::string guesses = inputs.guesses().text();
      if (!guesses.empty()) line(1, "guessed from its pixels: --assume " + guesses);
      json["glow"] = {{"beauty", inputs.beauty().layer->name},
                      {"reading", report.reading},
                      {"source", report.source},
                      {"assume", guesses}};
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::usage) throw;
      line(1, fmt::format("cannot glow: {}", error.what()));
      json["glow"] = {{"error", error.what()}};
    }
  }
};

}  // namespace

int info_command(const Words& words, Context& context) {
  JobOptions options;
  Parser parser(info_heading);
  parser.json_option("The same facts for a program.", context.reports);
  options.add_inputs(parser);
  options.add_look(parser);
  if (!parser.parse(words, context.console)) return 0;
  settle_json_and_input(context.reports.json_path, options.beauty());
  if (options.beauty().empty()) fail_usage("there is no FILE; see glowtool info --help");
  context.reports.promise_json();

  FrameJob job = options.job(context);
  announce_files(job, context.guard);
  RenderContext& renderer = context.use_threads(0);
  // An animation is described as an image, which needs no ffmpeg.
  std::map<std::string, std::shared_ptr<Movie>> videos;
  for (const std::string& name : job.files_read()) {
    if (const std::string_view container = movie_container(name); is_video(container))
      job.movie_frames[name] = (videos[name] = std::make_shared<Movie>(name, container))->frame(0);
  }
  const bool beauty_is_video = videos.contains(job.beauty);
  const InputFile file(beauty_is_video ? job.movie_frames.at(job.beauty)
                                       : open_image(job.beauty, {renderer.pool.size()}));
  for (const std::string& sidecar : sidecars_of(*file.reader)) context.guard.will_read(sidecar);
  Description description{.json = {{"file", job.beauty}, {"format", file.reader->format().name}}};
  description.line(0, fmt::format("{}: {}", job.beauty, file.reader->format().name));
  if (beauty_is_video) description.add_movie(videos.at(job.beauty)->facts());
  for (size_t index = 0; index < file.reader->parts().size(); ++index) description.add_part(file, index);
  description.add_cryptomattes(file, context.console);
  description.add_glow(job, renderer);
  context.reports.write_json(description.json, description.text);
  return 0;
}

}  // namespace glow::app
