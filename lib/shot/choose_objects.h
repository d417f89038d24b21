#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/thread_pool.h"
#include "shot/inputs.h"
#include "shot/source.h"

namespace glow {

/// Objects that share a matte and a threshold, and so cost the same as one.
struct ObjectGroup {
  ObjectsInput objects;
  std::optional<double> threshold;
  bool is_grey = true;
};

struct ChosenObjects {
  std::vector<ObjectGroup> groups;
  /// Such as "14 of ViewLayer.CryptoObject".
  std::vector<std::string> descriptions;
  std::vector<std::string> notes;
  /// Some of the identifiers come from MASK.
  bool uses_mask = false;
};

/// The look's Cryptomatte and object-index terms, with their gains at `frame`.
ChosenObjects choose_objects(Inputs& inputs, const Look& look, int frame, ThreadPool& pool);

/// A term's gain and tint together.
Rgb gain_of(const Term& term, int frame);

/// Whether `name` fits `pattern`, in which * stands for any text and nothing else is special.
bool matches_wildcard(std::string_view pattern, std::string_view name);

}  // namespace glow
