#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"
#include "compare/report.h"
#include "compare/summary.h"
#include "io/frames.h"
#include "parser.h"

namespace glow::app {
namespace {

constexpr const char* diff_heading =
    R"(Compares files, sequences or folder trees with golden ones, over all parts and channels.

  glowtool diff GOLDEN ACTUAL [options]

A sample differs where it is further from the golden one than both --abs and --rel. NaN or infinity
against anything else differs, identifiers must be equal, and so must channels, windows and parts.

Exit status: 0 same, 1 different, 2 could not compare.)";

bool is_percent(Text text) { return text.ends_with('%'); }
double number_in(Text text, double highest) {
  return parse_number(text.substr(0, text.size() - is_percent(text)), 0, is_percent(text) ? 100 : highest);
}

void add_tolerances(Parser& parser, CompareOptions& options) {
  parser.group("Tolerance");
  parser.option("--abs", "A", "Default: 0.001, or one code value for integer files.",
                [&](Text text) { options.absolute = parse_number(text, 0, 1e30); });
  parser.option("--rel", "R", "A share of the golden value, such as 0.01 or 1%. Default: 1%.",
                [&](Text text) { options.relative = number_in(text, 1e6) / (is_percent(text) ? 100 : 1); });
  parser.option("--allow", "N|P%", "Pixels that may differ in each file, unless by being NaN or infinite.",
                [&](Text text) {
                  options.allowed = number_in(text, 1e18);
                  options.allowed_is_percent = is_percent(text);
                });
  parser.option("--flip", "MAX", "Judge the colour by its mean FLIP error, from 0 to 1, instead.",
                [&](Text text) { options.flip = parse_number(text, 0, 1); });
}

void tell(const Pair& pair, Console& console, bool prints_results) {
  for (const std::string& failure : pair.comparison.failures) {
    if (pair.verdict == Pair::Verdict::error && !pair.updated) {
      console.error(failure);
    } else if (prints_results) {
      console.result(one_line(pair.name + ": " + failure) + "\n");
    }
  }
  if (pair.updated && prints_results) console.result(one_line("updated " + pair.golden) + "\n");
}

/// Golden files are read and then replaced on purpose, but never one that is also an actual file.
void check_updates(std::span<const Pair> pairs) {
  FileGuard guard;
  for (const Pair& pair : pairs) {
    if (!std::filesystem::exists(pair.actual)) continue;
    guard.will_read(pair.actual);
    if (pair.verdict != Pair::Verdict::same) guard.will_write(pair.golden);
  }
}

}  // namespace

int diff_command(const Words& words, Context& context) {
  Console& console = context.console;
  std::string golden;
  std::string actual;
  std::string& json_path = context.reports.json_path;
  std::string junit_path;
  std::string report_folder;
  std::vector<int> frames;
  bool update = false;
  int threads = 0;
  CompareOptions options;
  Parser parser(diff_heading);
  parser.positional("GOLDEN", golden);
  parser.positional("ACTUAL", actual);
  add_tolerances(parser, options);
  parser.group("Results");
  parser.json_option("Each file's failures, largest error, RMS and PSNR.", context.reports);
  parser.option("--junit", "FILE", "The same for a CI system.", junit_path);
  parser.option("--report", "DIR", "A page, DIR/index.html, with pictures of each failure.", report_folder);
  parser.flag("--update", "Accept ACTUAL: replace the golden files that differ. Deletes nothing.", update);
  parser.group("Running");
  parser.option("--frames", "RANGES", "Such as 1001-1100x2. Default: those on either side.",
                [&](Text text) { frames = parse_frames(text); });
  parser.threads_option(threads);
  parser.quiet_option(console);
  if (!parser.parse(words, console)) return 0;
  if (actual.empty()) fail_usage("diff needs GOLDEN and ACTUAL; see glowtool diff --help");
  context.reports.promise_json();
  context.reports.promise(junit_path, [actual](const std::string& cause) {
    return to_junit(
        std::array{Pair{.name = actual, .verdict = Pair::Verdict::error, .comparison = {{cause}}}});
  });

  std::vector<Pair> pairs = find_pairs(golden, actual, frames, update);
  for (const Pair& pair : pairs) {
    context.guard.will_read(pair.golden);
    context.guard.will_read(pair.actual);
  }
  context.reports.start();
  ThreadPool& pool = context.use_threads(threads).pool;
  for_each_pair(pairs.size(), pool, [&](size_t i) { judge(pairs[i], options, pool); });
  // While the old golden files are still there to be shown.
  if (!report_folder.empty()) write_report(report_folder, pairs, options, context.guard, pool);
  if (update) check_updates(pairs);
  for (Pair& pair : pairs) {
    if (update) update_golden(pair, pool);
    tell(pair, console, json_path != "-" && junit_path != "-");
  }

  const auto count = [&](Pair::Verdict verdict) {
    return std::ranges::count(pairs, verdict, &Pair::verdict);
  };
  console.note(fmt::format("{} the same, {} different, {} not compared", count(Pair::Verdict::same),
                           count(Pair::Verdict::different), count(Pair::Verdict::error)));
  context.reports.write_json(to_json(pairs));
  if (!junit_path.empty()) context.reports.write(junit_path, to_junit(pairs));
  if (context.facts) *context.facts = to_json(pairs);
  return exit_status(pairs);
}

}  // namespace glow::app
