#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "compare/suite.h"

// The verdicts, for programs.
namespace glow {

/// 0 same, 1 different, 2 could not compare. A pair that has been updated is now the same.
int exit_status(std::span<const Pair> pairs);

nlohmann::ordered_json to_json(std::span<const Pair> pairs);
std::string to_junit(std::span<const Pair> pairs);

}  // namespace glow
