#pragma once

#include <span>
#include <string>

#include "compare/suite.h"
#include "io/file_guard.h"

namespace glow {

/// Writes `folder`/index.html, a page that works from disk, and the pictures of each failure.
void write_report(const std::string& folder, std::span<const Pair> pairs, const CompareOptions& options,
                  FileGuard& guard, ThreadPool& pool);

}  // namespace glow
