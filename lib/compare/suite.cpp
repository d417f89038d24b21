#include "compare/suite.h"

#include <filesystem>
#include <fstream>
#include <set>

#include "base/error.h"
#include "base/os/machine.h"
#include "io/files.h"
#include "io/format.h"
#include "io/frames.h"
#include "io/output_file.h"

namespace glow {
namespace {

namespace fs = std::filesystem;

bool is_there(const std::string& path) {
  std::error_code error;
  return fs::exists(path, error);
}

/// Hidden files and folders are passed over: macOS leaves a "._a.exr" beside each "a.exr". A folder is walked
/// once however many links lead to it, under its own name if that is in the tree.
void list_images(const fs::path& root, std::set<std::string>& names) {
  std::set<std::string> walked;
  std::set<std::pair<bool, fs::path>> waiting{{false, root}};
  while (!waiting.empty()) {
    const auto [is_linked, folder] = waiting.extract(waiting.begin()).value();
    if (!walked.insert(file_identity(folder)).second) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().filename().string().starts_with('.')) continue;
      if (std::error_code error; entry.is_directory(error)) {
        waiting.emplace(is_linked || entry.is_symlink(), entry.path());
      } else if (format_for(entry.path().string())) {
        names.insert(entry.path().lexically_relative(root));
      }
    }
  }
}

std::vector<Pair> pairs_in_folders(const fs::path& golden, const fs::path& actual) {
  std::set<std::string> names;
  if (is_there(golden)) list_images(golden, names);
  list_images(actual, names);
  std::vector<Pair> pairs;
  pairs.reserve(names.size());
  for (const std::string& name : names) pairs.push_back({name, golden / name, actual / name});
  return pairs;
}

std::vector<Pair> pairs_in_sequences(const FramePattern& golden, const FramePattern& actual,
                                     const std::vector<int>& chosen) {
  std::set<int> frames(chosen.begin(), chosen.end());
  for (const FramePattern* pattern : {&golden, &actual}) {
    if (!chosen.empty() || !pattern->has_number()) continue;
    const std::vector<int> on_disk = pattern->frames_on_disk();
    frames.insert(on_disk.begin(), on_disk.end());
  }
  std::vector<Pair> pairs;
  pairs.reserve(frames.size());
  for (const int frame : frames)
    pairs.push_back({fs::path(actual.path(frame)).filename(), golden.path(frame), actual.path(frame), frame});
  return pairs;
}

void copy_whole(const std::string& from, const std::string& to) {
  fs::create_directories(fs::path(resolved_path(to)).parent_path());
  OutputFile file(to);
  std::ifstream source(from, std::ios::binary);
  std::vector<char> block(size_t{1} << 20);
  for (uint64_t offset = 0; source; offset += source.gcount()) {
    source.read(block.data(), std::ssize(block));
    file.write_at(offset, std::as_bytes(std::span(block).first(source.gcount())));
  }
  if (!source.eof()) fail("{}: cannot read: {}", from, system_message());
  file.close();
  file.publish();
}

}  // namespace

std::vector<Pair> find_pairs(const std::string& golden, const std::string& actual,
                             const std::vector<int>& frames, bool golden_may_be_absent) {
  const auto golden_pattern = FramePattern::of_input(golden);
  const auto actual_pattern = FramePattern::of_input(actual);
  if (golden_pattern.has_number() != actual_pattern.has_number())
    fail_usage("{} and {} must both be sequences, or neither", golden, actual);
  std::vector<Pair> pairs;
  if (actual_pattern.has_number()) {
    pairs = pairs_in_sequences(golden_pattern, actual_pattern, frames);
  } else {
    if (!frames.empty()) fail_usage("--frames needs sequences, such as golden.####.exr");
    if (!is_there(actual)) fail("{}: does not exist", actual);
    if (!is_there(golden) && !golden_may_be_absent)
      fail("{}: does not exist; --update would create it", golden);
    if (is_there(golden) && fs::is_directory(golden) != fs::is_directory(actual))
      fail_usage("{} and {} must both be folders, or neither", golden, actual);
    if (!fs::is_directory(actual)) return {{actual, golden, actual}};
    pairs = pairs_in_folders(golden, actual);
  }
  if (pairs.empty()) fail("there are no images in {} or {}, so nothing was compared", golden, actual);
  return pairs;
}

void for_each_pair(size_t count, ThreadPool& pool, const std::function<void(size_t)>& task) {
  constexpr size_t files_a_pair = 4;
  pool.few_at_once(count, affordable_tasks(std::min<size_t>(count, pool.size()), files_a_pair), task);
}

void judge(Pair& pair, const CompareOptions& options, ThreadPool& pool) {
  try {
    if (!is_there(pair.actual)) {
      pair.comparison.failures = {fmt::format("the file {} is missing", pair.actual)};
    } else if (!is_there(pair.golden)) {
      pair.comparison.failures = {fmt::format("there is no golden file {}", pair.golden)};
    } else {
      pair.comparison = compare_files(pair.golden, pair.actual, options, pool);
      // A thousand frames' FLIP maps must not pile up.
      if (pair.comparison.focus) pair.comparison.focus->heat = {};
    }
    pair.verdict = pair.comparison.failures.empty() ? Pair::Verdict::same : Pair::Verdict::different;
  } catch (const std::exception& error) {
    pair.verdict = Pair::Verdict::error;
    pair.comparison.failures = {describe(error)};
  }
}

void update_golden(Pair& pair, ThreadPool& pool) {
  if (pair.verdict == Pair::Verdict::same || !is_there(pair.actual)) return;
  try {
    // Reads every pixel, which the comparison need not have done.
    compare_files(pair.actual, pair.actual, {}, pool);
    copy_whole(pair.actual, pair.golden);
    pair.updated = true;
  } catch (const std::exception& error) {
    pair.verdict = Pair::Verdict::error;
    pair.comparison.failures = {describe(error)};
  }
}

}  // namespace glow
