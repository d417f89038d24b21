#pragma once

#include "shot/inputs.h"

namespace glow {

struct NamedObjects {
  std::vector<ObjectSet> sets;
  std::vector<std::string> notes;
  /// The identifiers come from MASK.
  bool uses_mask = false;
};

/// Names that an option gives.
struct ObjectNames {
  std::string_view option;
  std::span<const Term> terms;
  bool allow_unmatched;
};

/// The objects that they choose, with their gains at `frame`.
NamedObjects objects_by_name(Inputs& inputs, const ObjectNames& names, int frame, ThreadPool& pool);

/// The name of what covers most of the beauty's pixel at `x`, `y`, in the Cryptomatte where names are sought
/// first. Throws where there is none.
std::string object_at(Inputs& inputs, int x, int y, ThreadPool& pool);

/// Whether `name` fits `pattern`, in which * stands for any text and nothing else is special.
bool matches_wildcard(std::string_view pattern, std::string_view name);

}  // namespace glow
