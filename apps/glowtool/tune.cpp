#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "commands.h"
#include "io/output_file.h"
#include "job_options.h"
#include "movie/process.h"
#include "shot/look_reader.h"
#include "tune/server.h"

namespace glow::app {
namespace {

constexpr const char* tune_heading =
    R"(Finds a look by eye, on a page in your browser. Prints the page's address, and runs until Ctrl-C.

  glowtool tune BEAUTY [MASK] [options] --save mine.toml
  glowtool tune shot.####.exr --look mine.toml --save mine.toml --view agx

It takes the main command's options for the look, the inputs, the view and the frames.)";

/// Those of the words "--name=value" that the page has no control for, and that the main command takes.
Words other_options(Words given) {
  std::erase_if(given, [](std::string_view word) {
    const std::string_view name = word.substr(2, word.find('=') - 2);
    return is_listed("look,mask,view,display,view-look,exposure,save,no-browser,quiet", name) ||
           std::ranges::contains(look_fields(), name, &Field::name);
  });
  return given;
}

}  // namespace

int tune_command(const Words& words, Context& context) {
  JobOptions options;
  TuneSession::Start start;
  bool no_browser = false;
  int threads = 0;
  Parser parser(tune_heading);
  parser.option("--save", "FILE", "The look file that the page's Save writes.", start.save_path);
  parser.flag("--no-browser", "Only print the address.", no_browser);
  options.add_look(parser);
  options.add_inputs(parser);
  parser.group("Showing");
  options.add_viewing(parser);
  options.add_frames(parser);
  options.add_device(parser);
  parser.threads_option(threads);
  parser.quiet_option(context.console);
  if (!parser.parse(words, context.console)) return 0;
  if (context.facts) fail_usage("tune runs until it is interrupted, so it cannot be a line of a batch");

  if (!start.save_path.empty()) {
    check_look_file_name(start.save_path);
    // It refuses a place that cannot be written, before anyone has work to lose.
    const OutputFile trial(start.save_path);
    context.guard.will_write(start.save_path);
    options.edits_look_file(start.save_path);
  }
  start.job = options.job(context);
  start.settings = options.look().settings();
  start.other_options = other_options(parser.given());
  Sequence sequence = options.sequence(start.job);
  TuneSession session(std::move(start), std::move(sequence), context.use_threads(threads));
  serve(session, [&](const PageAddress& address) {
    context.console.result(address.lasting + "\n");
    if (!no_browser && !launch({"xdg-open", address.single_use}))
      context.console.note("xdg-open cannot be run, so open that address in a browser");
    context.console.note("Ctrl-C ends this");
  });
}

}  // namespace glow::app
