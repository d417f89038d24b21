#pragma once

#include "base/thread_pool.h"
#include "render/reading/guesses.h"
#include "render/reading/pictures.h"
#include "render/report.h"

namespace glow {

/// What a frame's pictures mean under a look: all that has to be settled before there can be a Plan.
struct Reading {
  Canvas canvas;
  /// Of its first cell.
  Geometry geometry;
  InputList inputs;
  Wiring wiring;
  std::optional<ChannelRef> alpha;
  /// Stands in for the alpha of a beauty that has none, where the look needs its shape.
  std::shared_ptr<const Stream> solid_alpha;
  /// The beauty's alpha is a glow map or other data, not transparency.
  bool alpha_is_data = false;
  /// In which infinity is only the background.
  std::set<ChannelRef> depth_channels;
  /// The glow has no colour.
  bool is_grey = false;
  /// As in Pictures.
  int block_rows = 1;
  bool is_on_gpu = false;
  /// For a warning that a source is black: the input to name, and for each glow what to try.
  std::string source_name;
  std::vector<std::string> advice_if_black;

  /// Sets the padding of the canvas and of the geometry. Refuses a size past the limits.
  void pad(int pixels);
  const ColourInput& beauty() const { return std::get<ColourInput>(inputs[wiring.beauty]); }
};

/// Settles what glows, and says so in `report`. Pixels are looked at only for what `guesses` does not answer
/// yet, and the answers are added to it. Automatic padding is left at 0.
Reading read_pictures(const Pictures& pictures, const Look& look, int frame, Guesses& guesses,
                      ThreadPool& pool, Report& report);

}  // namespace glow
