#include "sequence/farm.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/parse.h"
#include "job_options.h"

namespace glow::app {
namespace {

constexpr const char* farm_heading = R"(Prints a farm job that runs a sequence in chunks of frames.

  glowtool farm slurm  BEAUTY [MASK] -o OUT [options] | sbatch
  glowtool farm openjd BEAUTY [MASK] -o OUT [options] > job.json

Tasks run this program in this folder, so the farm must see both at the same paths.)";

/// Those that the farm job sets itself, or that are about making it.
bool is_for_the_farm(const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  return name == "--frames" || name == "--frame" || name == "--shard" || name == "--chunk" ||
         name == "--program" || name == "--threads" || name == "--assume";
}

}  // namespace

int farm_command(const Words& words, Context& context) {
  std::string scheduler;
  FarmJob farm{.program = std::filesystem::read_symlink("/proc/self/exe"),
               .folder = std::filesystem::current_path()};
  JobOptions options;
  Parser parser(farm_heading);
  parser.positional("SCHEDULER", scheduler);
  parser.group("Farm");
  parser.option("--chunk", "N", "Frames to a task; more where there would be over 1000 tasks. Default: 10.",
                [&](const std::string& text) { farm.frames_per_chunk = parse_integer(text, 1); });
  parser.option("--threads", "N", "Cores to a task. Default: 1.",
                [&](const std::string& text) { farm.cores = parse_integer(text, 1, 1024); });
  parser.option("--program", "PATH", "glowtool on the farm. Default: this one.", farm.program);
  options.add_device(parser);
  parser.quiet_option(context.console);
  options.add_look(parser);
  options.add_inputs(parser);
  options.add_outputs(parser);
  options.add_sequence(parser);
  if (!parser.parse(words, context.console)) return 0;
  const bool is_slurm = with_context("farm", [&] { return parse_choice(scheduler, "slurm|openjd"); }) == 0;

  Sequence sequence = options.sequence(options.job(context));
  if (sequence.writes_a_movie())
    fail_usage(
        "farm: a movie is one file, which tasks cannot write in parts; write frames, and join them "
        "afterwards");
  if (sequence.frames().empty())
    fail_usage(
        "farm: there are no frames to share out; name a sequence such as beauty.####.exr, or split a folder "
        "with --shard");
  farm.frames = sequence.frames();
  farm.inputs = {options.beauty()};
  if (!options.second_name().empty()) farm.inputs.push_back(options.second_name());
  farm.options = parser.given();
  std::erase_if(farm.options, is_for_the_farm);
  const std::string guesses = sequence.settle_guesses(context.use_threads(0)).text();
  if (!guesses.empty()) farm.options.push_back("--assume=" + guesses);
  context.console.result(is_slurm ? slurm_script(farm) : openjd_template(farm));
  return 0;
}

}  // namespace glow::app
