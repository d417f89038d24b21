#include "tune/session.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"
#include "io/cryptomatte.h"
#include "io/module.h"
#include "io/output_file.h"
#include "look/builtin.h"
#include "look/look_file.h"
#include "shot/cryptomatte_names.h"
#include "shot/find_view.h"
#include "shot/look_reader.h"
#include "tune/command.h"
#include "tune/preview.h"

namespace glow {
namespace {

using Json = nlohmann::ordered_json;

/// Of frames other than the one that is shown.
constexpr uint64_t kept_bytes = uint64_t{1} << 30;
constexpr int widest_screen = 8192;

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json parsed(const std::string& request) {
  constexpr int deepest = 4;
  return Json::parse(request, [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) fail_usage("the request nests past the limit of {}", deepest);
    return true;
  });
}

double number_in(const Json& value, double lowest, double highest) {
  return parse_number(value.dump(), lowest, highest);
}

size_t index_in(const Json& request, const char* name, size_t count) {
  return with_context(name, [&] {
    return parse_integer(request.value(name, Json(0)).dump(), 0, static_cast<int>(count) - 1);
  });
}

Viewport viewport_in(const Json& request) {
  const auto side = [&](size_t axis) {
    return static_cast<int>(number_in(request.at("room").at(axis), 1, widest_screen));
  };
  Viewport viewport{side(0), side(1)};
  if (const Json centre = request.value("centre", Json()); !centre.is_null())
    viewport.centre = {number_in(centre.at(0), 0, 1), number_in(centre.at(1), 0, 1)};
  return viewport;
}

Json describe(const Field& field) {
  constexpr std::array kinds{"flag", "value", "name", "terms"};
  const auto& [low, high, is_whole, unit] = field.slider;
  return {{"name", field.name},
          {"group", field.group},
          {"help", field.help},
          {"placeholder", field.placeholder},
          {"kind", kinds.at(static_cast<size_t>(field.kind))},
          {"choices", field.choices},
          {"usual", field.get({}, 0)},
          {"common", field.is_common},
          {"slider",
           high > low ? Json{{"low", low}, {"high", high}, {"whole", is_whole}, {"unit", unit}} : Json()}};
}

Json describe(const Draft& draft) {
  Json glows = Json::array();
  for (size_t glow = 0; glow < draft.look.glows.size(); ++glow) {
    Json& own = glows.emplace_back(Json{{"values", Json::object()}, {"idle", Json::object()}});
    for (const Field& field : look_fields()) {
      own["values"][field.name] = value_of(field, draft.look, glow);
      if (const auto reason = field.why_idle(draft.look.glows[glow]); !reason.empty())
        own["idle"][field.name] = reason;
    }
  }
  return {{"draft", {{"look", to_short_look_file(draft.look, IdleSettings::kept)}, {"muted", draft.muted}}},
          {"glows", glows}};
}

}  // namespace

TuneSession::TuneSession(Start start, Sequence sequence, RenderContext& context)
    : start_(std::move(start)), sequence_(std::move(sequence)), context_(context) {
  sequence_.settle_guesses(context_);
  const FrameJob job = frame_job(start_.job, Json::object());
  preview(job, {}, context_);
  const Inputs inputs(job, context_.pool.size());
  height_ = inputs.geometry().height() / job.look.cells.rows;
  has_objects_ = std::ranges::any_of(inputs.files(), [](const InputFile* file) {
    return !find_cryptomattes(*file->reader, file->layers).empty();
  });
}

std::vector<std::string> TuneSession::views() const {
  std::vector<std::string> names{"", "agx", "neutral", "aces"};
  if (users_colour_config()) names.emplace_back("default");
  if (!std::ranges::contains(names, start_.job.viewing.view)) names.push_back(start_.job.viewing.view);
  return names;
}

std::string TuneSession::setup() const {
  const Look& look = start_.job.look;
  Json json = describe(Draft{look, std::vector<bool>(look.glows.size())});
  for (const Field& field : look_fields()) json["fields"].push_back(describe(field));
  for (const BuiltinLook& builtin : builtin_looks())
    json["looks"].push_back(
        {{"name", builtin.name}, {"description", parse_look_file(builtin.text, builtin.name).description}});
  json.update({{"title", start_.job.beauty},
               {"save", start_.save_path},
               {"frames", sequence_.frames()},
               {"views", views()},
               {"view", start_.job.viewing.view},
               {"exposure", start_.job.viewing.exposure},
               {"height", height_},
               {"has_objects", has_objects_}});
  return line_of(json);
}

void TuneSession::check_files(Look look) const {
  const std::vector<std::string> given = start_.job.files_read();
  for (const std::string* name : files_in(look, names_a_file)) {
    if (!std::ranges::contains(given, *name))
      fail_usage("the page cannot open '{}'; name that file on tune's command line", *name);
  }
}

Draft TuneSession::draft_in(const Json& request) const {
  const Json& sent = request.at("draft");
  Draft draft{parse_look_file(sent.at("look").get<std::string>(), "the look").look, sent.at("muted")};
  draft.muted.resize(draft.look.glows.size());
  check_files(draft.look);
  return draft;
}

FrameJob TuneSession::whole_job(const Look& look, const Json& request) const {
  FrameJob job = start_.job;
  job.look = look;
  job.viewing.view = request.value("view", job.viewing.view);
  if (!std::ranges::contains(views(), job.viewing.view))
    fail_usage("the page has no view '{}'", job.viewing.view);
  if (request.contains("exposure")) set_viewing(job.viewing, "exposure", request["exposure"].dump());
  constexpr std::array shows{Show::Kind::result, Show::Kind::source, Show::Kind::glow, Show::Kind::beauty};
  job.show = {shows.at(parse_choice(request.value("show", "result"), "result|source|glow|beauty"))};
  return job;
}

FrameJob TuneSession::frame_job(const FrameJob& whole, const Json& request) {
  FrameJob job = sequence_.job(index_in(request, "frame", sequence_.size()));
  // A look's files may be sequences too.
  const std::vector<std::string> patterns = start_.job.files_read();
  const std::vector<std::string> paths = job.files_read();
  job.look = whole.look;
  for (std::string* name : files_in(job.look, names_a_file))
    *name = paths.at(std::ranges::find(patterns, *name) - patterns.begin());
  // The sequence's padding was measured for the first look.
  if (to_look_file(whole.look) != to_look_file(start_.job.look)) job.assumed.padding = whole.assumed.padding;
  job.viewing = whole.viewing;
  job.show = whole.show;
  job.decoded = &decoded_;

  return job;
}

TuneSession::Place TuneSession::place_of(const Json& click, const Box& display, const Cells& cells) {
  // The picture on the screen has the same padding round each cell.
  const auto along = [&](size_t axis, int size, int count) {
    const int padded = static_cast<int>(number_in(click.at("whole").at(axis), size, limits::side)) / count;
    const int shown = static_cast<int>(number_in(click.at("at").at(axis), 0, padded * count - 1));
    const int cell = size / count;
    const int within = shown % padded - (padded - cell) / 2;
    return std::pair(shown / padded * cell + std::clamp(within, 0, cell - 1), (within + 0.5) / cell);
  };
  const auto [x, across] = along(0, display.width(), cells.columns);
  const auto [y, down] = along(1, display.height(), cells.rows);
  return {x, y, across, down};
}

void TuneSession::edit(Draft& draft, const Json& request) {
  const Json& edit = request.at("edit");
  const size_t glow = index_in(edit, "glow", draft.look.glows.size());
  const std::string kind = edit.at("kind");
  if (kind == "set") return draft.set(glow, find_field(edit.at("field").get<std::string>()), edit.at("text"));
  if (kind == "add") return draft.add(edit.at("name"), glow, start_.settings);
  if (kind == "look") return draft.replace(edit.at("name"), glow, start_.settings);
  if (kind == "remove") return draft.remove(glow);
  if (kind != "click") fail_usage("there is no edit '{}'", kind);

  const std::string name = edit.at("field");
  parse_choice(name, "rays|crypto|exclude");
  const FrameJob job = frame_job(whole_job(draft.look, request), request);
  Inputs inputs(job, context_.pool.size());
  const Place place = place_of(edit, inputs.geometry().display, draft.look.cells);
  const Field& field = find_field(name);
  field.terms ? draft.toggle(glow, field, object_at(inputs, place.x, place.y, context_.pool))
              : draft.set(glow, field, fmt::format("{:.3f},{:.3f}", place.across, place.down));
}

std::string TuneSession::picture(const std::string& request) {
  const std::scoped_lock lock(mutex_);
  const Json asked = parsed(request);
  Draft draft = draft_in(asked);
  if (asked.contains("edit")) edit(draft, asked);
  check_files(draft.look);
  const FrameJob job = whole_job(draft.audible(), asked);
  const FrameJob frame = frame_job(job, asked);
  const Preview shown = preview(frame, viewport_in(asked), context_);
  decoded_.trim(kept_bytes);
  const bool is_of_many_files = sequence_.size() > 1 && !frame.movie_frames.contains(job.beauty);

  Draft plain = draft;
  plain.replace("default", 0, start_.settings);
  Json json = describe(draft);
  json.update(
      {{"command", command_for(job, is_of_many_files, start_.other_options,
                               start_.save_path.empty() ? "mine.toml" : start_.save_path)},
       {"file", look_file_at(start_.save_path, job.look)},
       // What the thumbnails depend on.
       {"plain", to_short_look_file(plain.look)},
       {"whole", {shown.whole.width(), shown.whole.height()}},
       {"window", {shown.window.x.begin, shown.window.y.begin, shown.window.width(), shown.window.height()}},
       {"size", {shown.size.width(), shown.size.height()}},
       {"source", shown.report.source},
       {"notes", shown.report.notes},
       {"warnings", shown.report.warnings}});
  return line_of(json) + shown.rgba;
}

std::string TuneSession::save(const std::string& request) {
  const std::scoped_lock lock(mutex_);
  if (start_.save_path.empty()) fail_usage("there is no file to save to; start tune with --save FILE");
  const std::string text = look_file_at(start_.save_path, draft_in(parsed(request)).audible());
  start_.job.guard->check_still_free(start_.save_path);
  write_file(start_.save_path, text);
  return line_of({{"file", text}});
}

}  // namespace glow
