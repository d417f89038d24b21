#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compare/comparison.h"

namespace glow {

/// Two files that should be the same, and what became of them.
struct Pair {
  enum class Verdict { same, different, error };

  std::string name;
  std::string golden;
  std::string actual;
  std::optional<int> frame;

  Verdict verdict = Verdict::same;
  /// For an error, its one failure is the cause.
  Comparison comparison;
  bool updated = false;
};

/// Of two files, two frame patterns or two folder trees. Empty `frames` are those on either side.
/// Throws where there is nothing to compare. With `golden_may_be_absent` that side need not exist yet.
std::vector<Pair> find_pairs(const std::string& golden, const std::string& actual,
                             const std::vector<int>& frames, bool golden_may_be_absent);

/// As ThreadPool::for_each(), but with no more pairs open at once than the limit on open files allows.
void for_each_pair(size_t count, ThreadPool& pool, const std::function<void(size_t)>& task);

void judge(Pair& pair, const CompareOptions& options, ThreadPool& pool);

/// Puts the actual file in the place of a golden one that differs, unless it is missing or cannot be read.
void update_golden(Pair& pair, ThreadPool& pool);

}  // namespace glow
