#pragma once

#include <string>
#include <vector>

namespace glow {

/// A sequence, for a scheduler to run in chunks. A chunk may be run again: frames appear whole or not at all.
struct FarmJob {
  std::string program;
  std::string folder;
  /// Without --frames, and without the names of BEAUTY and MASK.
  std::vector<std::string> options;
  std::vector<std::string> inputs;
  std::vector<int> frames;
  int frames_per_chunk = 10;
  int cores = 1;
};

/// A script for sbatch.
std::string slurm_script(const FarmJob& job);
/// An Open Job Description template, in JSON.
std::string openjd_template(FarmJob job);

}  // namespace glow
