#pragma once

// The rules for what glows, which are the same for files and for memory.

#include "base/thread_pool.h"
#include "render/reading/guesses.h"
#include "render/reading/input_table.h"

namespace glow {

/// What all the glows of a frame are read with.
struct ReadingScope {
  const Pictures& pictures;
  const Look& look;
  int frame;
  /// The beauty's, or a stand-in where the look needs one.
  std::optional<ChannelRef> alpha;
  InputTable& table;
  Guesses& guesses;
  ThreadPool& pool;
};

struct ChosenSource {
  std::vector<Emit::Term> terms;
  /// As in Wiring.
  double recover = 0;
  /// The mask's, for the alpha-add blend.
  std::optional<InputId> alpha;
  bool is_grey = true;
  /// In a word each, such as "light", and then for people.
  std::vector<std::string> readings;
  std::string description;
  std::string advice_if_black;
  std::vector<std::string> warnings;
};

/// Whether nothing says what glows, so that it is up to the beauty's alpha and brightness.
bool has_only_the_beauty(const SourceSettings& source, const GlowPictures& pictures);

/// `beauty` is the input of the beauty's colour.
ChosenSource choose_source(const SourceSettings& source, const GlowPictures& pictures, InputId beauty,
                           bool alpha_is_glow_map, const ReadingScope& scope);

}  // namespace glow
