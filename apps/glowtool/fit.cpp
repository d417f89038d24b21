#include "fit/fit.h"

#include <list>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "commands.h"
#include "fit/fit_report.h"
#include "job_options.h"
#include "shot/look_reader.h"

namespace glow::app {
namespace {

constexpr const char* fit_heading =
    R"(Finds the look that turns BEFORE into AFTER, and says how close it came.

  glowtool fit BEFORE AFTER [MASK] -o match.toml [options]
  glowtool fit bloom-off.png bloom-on.png -o game.toml --report match.png
  glowtool fit shot.exr comp.exr -o match.toml --crypto 'neon_*' --blend add

It takes the main command's options for the look and the inputs. A field that is given as an option is held.
--view and --exposure say how an AFTER of integers was made from light.

Exit status: 0 done, 1 a file failed or the pair does not differ by a glow, 2 wrong command line.)";

std::string summary(const Score& score, bool has_codes) {
  return fmt::format("error {:.1f}% of the glow{}, PSNR {}", 100 * score.error,
                     has_codes ? fmt::format(" ({:.1f}% without pixel noise)", 100 * score.smooth_error) : "",
                     score.psnr ? fmt::format("{:.1f} dB", *score.psnr) : "infinite");
}

}  // namespace

int fit_command(const Words& words, Context& context) {
  Console& console = context.console;
  JobOptions options;
  std::string after;
  std::string output;
  std::string report;
  int threads = 0;
  Parser parser(fit_heading);
  parser.option("-o,--output", "FILE", "The look file to write.", output);
  parser.option("--report", "FILE",
                "An image of the target, the match, their difference and the halo's profile.", report);
  parser.json_option("The look and its errors.", context.reports);
  options.add_look(parser);
  options.add_inputs(parser, &after);
  parser.group("Showing");
  options.add_viewing(parser);
  parser.threads_option(threads);
  parser.quiet_option(console);
  if (!parser.parse(words, console)) return 0;
  if (after.empty()) fail_usage("fit needs BEFORE and AFTER; see glowtool fit --help");
  if (output.empty()) fail_usage("there is no look file to write; name one with -o");
  check_look_file_name(output);
  if (!report.empty()) output_format_for(report);
  context.reports.promise_json();

  const FrameJob job = options.job(context);
  check_can_fit(job.look);
  announce_files(job, context.guard);
  context.guard.will_read(after);
  std::list<OutputFile> files;
  for (const std::string& path : report.empty() ? Words{output} : Words{output, report}) {
    context.guard.will_write(path);
    files.emplace_back(path);
  }
  context.reports.start();

  RenderContext& renderer = context.use_threads(threads);
  const ImagePair pair(job, after, renderer);
  const Fit fit = fit_look(pair, options.look().settings());
  const std::string text = look_file_at(output, fit.look);
  files.front().append(text);
  if (!report.empty()) draw_fit_report(files.back(), fit, pair, renderer);
  for (OutputFile& file : files) file.close();
  for (OutputFile& file : files) file.publish();

  const Report reading = pair.report_on(fit.look);
  for (const std::string& note : reading.notes) console.note(note);
  console.note(reading.source);
  for (const std::string& warning : reading.warnings) console.warn(warning);
  if (fit.score.smooth_error > Score::rough)
    console.warn(
        "the match is only rough: AFTER may have streaks, another source or a grade; --report shows where");
  const Json facts{{"status", "ok"},
                   {"look", text},
                   {"share", fit.score.error},
                   {"smooth_share", fit.score.smooth_error},
                   {"psnr", fit.score.psnr ? Json(*fit.score.psnr) : Json()}};
  context.reports.write_json(facts, summary(fit.score, pair.code() > 0) + "\n");
  if (context.facts) *context.facts = facts;
  return 0;
}

}  // namespace glow::app
