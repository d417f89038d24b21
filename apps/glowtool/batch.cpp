#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "parser.h"
#include "sequence/command_line.h"

namespace glow::app {
namespace {

constexpr const char* batch_heading =
    R"(Runs each line of LIST as a glowtool command line, in one process and in order.

  glowtool batch LIST [options]

Lines are split as a shell splits them, but nothing is expanded. A line that fails is reported, and the
rest go on. With - for LIST, lines come from standard input, and each is answered on standard output
as it ends: "ok", or "failed: " and the cause, or with --json one line of JSON.)";

struct Outcome {
  int status = 0;
  Json facts = Json::object();
  std::string error;
  std::string output;
};

/// Absent for a line with no command.
std::optional<Outcome> run_line(std::string_view line, const std::string& place, Context& batch) {
  Outcome outcome;
  Context context{.renderer = batch.renderer, .facts = &outcome.facts, .guard = FileGuard(&batch.guard)};
  context.console.quiet = batch.console.quiet;
  context.console.prefix = place + ": ";
  context.console.hold_results();
  try {
    Words words = split_words(line);
    if (words.empty()) return std::nullopt;
    if (words[0] == "glowtool" || words[0].ends_with("/glowtool")) words.erase(words.begin());
    if (!words.empty() && words[0] == "batch") fail_usage("a batch cannot run another batch");
    outcome.status = dispatch(words, context);
  } catch (const Error& error) {
    context.console.error(error.what());
    outcome.status = 2;
  }
  outcome.error = context.console.first_error();
  outcome.output = context.console.held_results();
  return outcome;
}

Json to_json(int line, const Outcome& outcome) {
  Json json{{"line", line},
            {"status", ""},
            {"exit", outcome.status},
            {"error", outcome.error.empty() ? Json() : Json(outcome.error)}};
  json.update(outcome.facts);
  json["status"] = outcome.status == 0 ? "ok" : "failed";
  if (!outcome.output.empty()) json["output"] = outcome.output;
  return json;
}

/// On standard output an answer is given at once, for a script that waits for it.
class Answers {
 public:
  Answers(Context& context, bool is_coprocess)
      : reports_(context.reports),
        json_path_(reports_.json_path),
        is_coprocess_(is_coprocess),
        console_(context.console) {}

  void add(int line, const Outcome& outcome) {
    all_done_ = all_done_ && outcome.status == 0;
    if (json_path_ == "-") return console_.result(to_text(to_json(line, outcome), -1));
    if (!json_path_.empty()) json_lines_ += to_text(to_json(line, outcome), -1);
    console_.result(outcome.output);
    if (is_coprocess_)
      console_.result(outcome.status == 0 ? "ok\n" : fmt::format("failed: {}\n", one_line(outcome.error)));
  }

  /// Gives the exit status.
  int finish() const {
    if (!json_path_.empty() && json_path_ != "-") reports_.write(json_path_, json_lines_);
    return all_done_ ? 0 : 1;
  }

 private:
  Reports& reports_;
  const std::string& json_path_;
  bool is_coprocess_;
  Console& console_;
  std::string json_lines_;
  bool all_done_ = true;
};

}  // namespace

int batch_command(const Words& words, Context& context) {
  Console& console = context.console;
  std::string list;
  std::string& json_path = context.reports.json_path;
  int threads = 0;
  Parser parser(batch_heading);
  parser.positional("LIST", list);
  parser.threads_option(threads);
  parser.quiet_option(console);
  parser.json_option("A line of JSON for each job.", context.reports);
  if (!parser.parse(words, console)) return 0;
  settle_json_and_input(json_path, list);
  if (list.empty()) fail_usage("there is no LIST; see glowtool batch --help");
  context.reports.promise_json();
  if (list != "-") context.guard.will_read(list);

  const bool is_coprocess = list == "-";
  std::ifstream file;
  if (!is_coprocess) file.open(list);
  std::istream& lines = is_coprocess ? std::cin : file;
  if (!lines) fail("{}: cannot open: {}", list, system_message());
  context.use_threads(threads);

  context.reports.start();
  Answers answers(context, is_coprocess);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (number == 0 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.ends_with('\r')) line.pop_back();
    // Where lines end in a carriage return alone, a first comment would otherwise swallow them all.
    for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = line.find('\r', start);
      if (const auto outcome =
              run_line(line.substr(start, end - start), fmt::format("line {}", ++number), context))
        answers.add(number, *outcome);
    }
  }
  if (lines.bad()) fail("{}: cannot read: {}", list, system_message());
  return answers.finish();
}

}  // namespace glow::app
