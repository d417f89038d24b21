#include "sequence/farm.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "io/frames.h"
#include "sequence/command_line.h"

namespace glow {
namespace {

/// Tasks are numbered from 0, not by frame, and are no more than this: Slurm's default top array index is
/// 1000.
constexpr size_t most_chunks = 1000;

std::vector<std::string> chunks_of(const FarmJob& job) {
  const std::span frames(job.frames);
  const size_t size = std::max<size_t>(job.frames_per_chunk, (frames.size() + most_chunks - 1) / most_chunks);
  std::vector<std::string> chunks;
  for (size_t at = 0; at < frames.size(); at += size)
    chunks.push_back(frames_text(frames.subspan(at, std::min(size, frames.size() - at))));
  return chunks;
}

/// The lines of bash that run the chunk whose number `task` gives.
std::string commands(const FarmJob& job, std::string_view task) {
  return fmt::format(
      "set -euo pipefail\n"
      "chunks=({})\n"
      "cd {}\n"
      "exec {} {} --threads={} --frames=\"${{chunks[{}]}}\" -- {}\n",
      fmt::join(chunks_of(job), " "), shell_quoted(job.folder), shell_quoted(job.program),
      shell_words(job.options), job.cores, task, shell_words(job.inputs));
}

}  // namespace

std::string slurm_script(const FarmJob& job) {
  return fmt::format(
      "#!/bin/bash\n"
      "#SBATCH --job-name=glowtool\n"
      "#SBATCH --array=0-{}\n"
      "#SBATCH --cpus-per-task={}\n"
      "#SBATCH --requeue\n"
      "{}",
      chunks_of(job).size() - 1, job.cores, commands(job, "SLURM_ARRAY_TASK_ID"));
}

std::string openjd_template(FarmJob job) {
  using Json = nlohmann::ordered_json;
  const auto is_progress = [](const std::string& option) { return option.starts_with("--progress="); };
  if (std::ranges::none_of(job.options, is_progress)) job.options.emplace_back("--progress=openjd");
  const Json chunk{
      {"name", "Chunk"}, {"type", "INT"}, {"range", fmt::format("0-{}", chunks_of(job).size() - 1)}};
  const Json script{{"name", "Glow"}, {"type", "TEXT"}, {"data", commands(job, "$1")}};
  const Json run{{"command", "bash"}, {"args", Json::array({"{{Task.File.Glow}}", "{{Task.Param.Chunk}}"})}};
  const Json step{{"name", "Glow"},
                  {"parameterSpace", {{"taskParameterDefinitions", Json::array({chunk})}}},
                  {"script", {{"embeddedFiles", Json::array({script})}, {"actions", {{"onRun", run}}}}}};
  try {
    return Json{{"specificationVersion", "jobtemplate-2023-09"},
                {"name", "glowtool"},
                {"steps", Json::array({step})}}
               .dump(2) +
           "\n";
  } catch (const Json::type_error&) {
    fail("a name is not UTF-8, which an Open Job Description template cannot hold");
  }
}

}  // namespace glow
