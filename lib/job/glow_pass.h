#pragma once

#include <map>
#include <string>

#include "engine/engine.h"
#include "engine/survey.h"
#include "job/inputs.h"
#include "job/source.h"

namespace glow {

/// Whole rows of the frame, in the working space.
struct Picture {
  /// What is to be shown, and the same without the glow. Premultiplied, where alpha is transparency.
  Colour shown;
  Colour before;
  /// The beauty's colour where the file stores it unassociated, else empty.
  Colour straight;
  /// As stored. Empty where the beauty has none.
  Plane alpha;
  /// Empty unless asked for.
  Colour glow;
};

/// NaN and infinite samples, by file.
using NonFiniteCounts = std::map<std::string, NonFinite>;

/// One look on one frame: a first pass over the source, after which any band of the result can be made.
class GlowPass {
 public:
  /// Chooses the source and makes the plan, but reads no more pixels than that takes.
  GlowPass(Inputs& inputs, const Look& look, const Show& show, int frame, ThreadPool& pool, Report& report);

  const Plan& plan() const { return plan_; }
  const Source& source() const { return source_; }
  const Engine& engine() const { return engine_; }
  /// The height of band that suits the inputs and is a multiple of `block_rows`.
  int band_rows(int block_rows) const;

  /// The first pass. Adds its warnings to `report`.
  void spread(Report& report);

  /// `band` must be over rows of the frame.
  Picture picture(Band& band, bool with_glow) const;
  Colour source_rows(Range rows) const;
  /// In the beauty's colour.
  NonFiniteCounts count_non_finite(Band& band) const;

 private:
  Inputs& inputs_;
  ThreadPool& pool_;
  Show show_;
  Source source_;
  ColourInput beauty_;
  std::optional<ChannelRef> alpha_;
  Plan plan_;
  Engine engine_;
};

void add(NonFiniteCounts& total, const NonFiniteCounts& more);
void warn_of(const NonFiniteCounts& counts, Report& report);

}  // namespace glow
