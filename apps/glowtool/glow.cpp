#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "job_options.h"
#include "sequence/command_line.h"

namespace glow::app {
namespace {

constexpr const char* glow_heading = R"(glowtool adds glow to rendered images.

  glowtool BEAUTY [MASK] -o OUT [options]

  glowtool beauty.exr emission.exr -o out.exr          the mask is light, or a matte
  glowtool shot.exr -o out.exr -o preview.png          finds the emission layer
  glowtool shot.exr -o out.exr --crypto 'neon_*=2'     chosen objects, twice as strong
  glowtool b.####.exr e.####.exr -o out.####.exr       a sequence
  glowtool sprites/ -o glowing/ --look outline         a folder
  glowtool clip.mp4 -o glowing.mp4                     a movie, with its sound

  --strength 0.5    how much glow          --size 12%        how wide
  --tint '#ffd0a0'  its colour             --threshold 1     only what is brighter
  --look neon       a ready-made look      --show glow       the glow alone

Other commands, each with its own --help:
  tune     find a look by eye, in a browser       fit      find the look of a before and after
  batch    many command lines in one process      info     layers, and what would glow
  farm     a Slurm or OpenJD job for a sequence   looks    list or print the built-in looks
  diff     compare with golden images             devices  list the CPU and GPUs

Exit status: 0 done, 1 a file or frame failed, 2 wrong command line.)";

using Status = FrameResult::Status;
constexpr std::array status_names{"written", "skipped", "failed", "planned"};

/// Says what there is to say of each frame, and once what holds for them all.
class Reporter {
 public:
  Reporter(const Sequence& sequence, Console& console, bool keeps_frames)
      : sequence_(sequence), console_(console), keeps_frames_(keeps_frames) {}

  void hear(FrameResult& result) {
    Report& report = result.report;
    ++counts_.at(static_cast<size_t>(result.status));
    if (result.status == Status::failed) {
      console_.error(about(result.job, result.error));
      if (has_frames()) failed_.insert(*result.job.frame);
    }
    if (result.status == Status::written) {
      note(report);
      if (has_frames()) compare_reading(report);
    }
    if (result.status == Status::planned) {
      work_[result.index] = fmt::format("{} -> {}\n", shell_words(result.job.files_read()),
                                        shell_words(result.job.files_written()));
    }
    for (const std::string& warning : report.warnings) {
      // All the frames of a movie have one name, so the first that has a warning speaks for the rest.
      if (!sequence_.has_movies() || warnings_.insert(warning).second)
        console_.warn(about(result.job, warning));
    }
    if (keeps_frames_) frames_[result.index] = to_json(result);
  }

  void sum_up(double seconds) {
    if (sequence_.is_still() || (!work_.empty() && exit_status() == 0)) return;
    const std::string totals = fmt::format("{} written, {} skipped, {} failed in {:.1f} s", counts_[0],
                                           counts_[1], counts_[2], seconds);
    if (exit_status() == 0) return console_.note(totals);
    if (!has_frames()) return console_.error(totals);
    console_.error(fmt::format("{}; the failed frames are {}", totals,
                               frames_text(std::vector(failed_.begin(), failed_.end()))));
  }

  /// For a dry run, a line for each frame.
  std::string work() const {
    std::string lines;
    for (const auto& [index, line] : work_) {
      if (!sequence_.has_movies() || !lines.ends_with(line)) lines += line;
    }
    return lines;
  }

  int exit_status() const { return counts_[2] > 0 ? 1 : 0; }

  Json facts(double seconds) const {
    Json json{{"status", exit_status() == 0 ? "ok" : "failed"}};
    for (size_t i = 0; i < counts_.size(); ++i) json[status_names[i]] = counts_[i];
    json["seconds"] = seconds;
    json["gaps"] = frames_text(sequence_.gaps());
    json["frames"] = Json::array();
    for (const auto& [index, frame] : frames_) json["frames"].push_back(frame);
    return json;
  }

 private:
  bool has_frames() const { return !sequence_.is_still() && !sequence_.folder(); }

  /// `message`, with the frame or the file that it is about.
  std::string about(const FrameJob& job, const std::string& message) const {
    const auto is_about_the_movie = [&](const auto& sink) { return message.starts_with(sink.first + ": "); };
    if (std::ranges::any_of(job.sinks, is_about_the_movie)) return message;
    if (has_frames()) return fmt::format("frame {}: {}", *job.frame, message);
    return sequence_.is_still() || message.contains(job.beauty) ? message : job.beauty + ": " + message;
  }

  /// The first frame speaks for a sequence. The files of a folder may each be read in their own way.
  void note(const Report& report) {
    const bool is_first = counts_[0] == 1;
    for (const std::string& text : report.notes) {
      if ((is_first || !has_frames() || text == cut_halo_note) && notes_.insert(text).second)
        console_.note(text);
    }
    if (is_first || (!has_frames() && !readings_.contains(report.reading))) console_.note(report.source);
    if (!has_frames()) readings_.insert(report.reading);
  }

  void compare_reading(Report& report) {
    // A black mask can be read any way.
    if (report.is_black || !readings_.insert(report.reading).second || readings_.size() == 1) return;
    report.warnings.push_back("the reading changes within the sequence: here " + report.source);
  }

  static Json to_json(const FrameResult& result) {
    Json json{{"frame", result.job.frame ? Json(*result.job.frame) : Json()},
              {"status", status_names.at(static_cast<size_t>(result.status))},
              {"inputs", result.job.files_read()},
              {"outputs", result.job.files_written()},
              {"error", result.error.empty() ? Json() : Json(result.error)},
              {"device", result.report.device},
              {"reading", result.report.reading},
              {"source", result.report.source},
              {"notes", result.report.notes},
              {"warnings", result.report.warnings},
              {"timings", {{"total", result.seconds}}}};
    for (const auto& [phase, seconds] : result.report.timings) json["timings"][phase] = seconds;
    return json;
  }

  const Sequence& sequence_;
  Console& console_;
  bool keeps_frames_;
  std::array<size_t, status_names.size()> counts_{};
  std::set<int> failed_;
  std::set<std::string> readings_;
  std::set<std::string> notes_;
  std::set<std::string> warnings_;
  std::map<size_t, Json> frames_;
  std::map<size_t, std::string> work_;
};

}  // namespace

int glow_command(const Words& words, Context& context) {
  Console& console = context.console;
  JobOptions options;
  int threads = 0;
  bool dry_run = false;
  std::string& json_path = context.reports.json_path;
  Parser parser(glow_heading);
  options.add_look(parser);
  options.add_inputs(parser);
  options.add_outputs(parser);
  options.add_sequence(parser);
  parser.flag("--dry-run", "List the work, check that it can start, and do none of it.", dry_run);
  parser.group("Running");
  options.add_device(parser);
  parser.threads_option(threads);
  parser.quiet_option(console);
  parser.json_option("Each frame's status, warnings and timings.", context.reports);
  if (!parser.parse(words, console)) return 0;
  context.reports.promise_json();

  Sequence sequence = options.sequence(options.job(context));
  if (!sequence.gaps().empty())
    console.warn(fmt::format("the sequence on disk lacks {}", frames_text(sequence.gaps())));
  if (const Folder* folder = sequence.folder(); folder && !folder->passed_over().empty())
    console.note("passed over, as they are not images that glowtool reads: " +
                 list_names(folder->passed_over()));
  context.reports.start();
  Stopwatch clock;
  RenderContext& renderer = context.use_threads(threads);
  const std::string guesses = sequence.settle_guesses(renderer).text();
  Reporter reporter(sequence, console, context.facts || !json_path.empty());
  {
    Progress progress(dry_run ? ProgressStyle::none : options.progress, sequence, console,
                      json_path == "-" || context.facts);
    run_sequence(sequence, {options.skip_existing, dry_run}, renderer, [&](FrameResult result) {
      reporter.hear(result);
      progress.advance(result);
    });
  }
  const double seconds = clock.lap();
  reporter.sum_up(seconds);
  Json facts = reporter.facts(seconds);
  facts["assume"] = guesses;
  context.reports.write_json(facts, reporter.work());
  if (context.facts) *context.facts = std::move(facts);
  return reporter.exit_status();
}

}  // namespace glow::app
