#pragma once

#include <functional>

#include "render/engine.h"
#include "shot/inputs.h"
#include "shot/source.h"
#include "shot/workshop.h"

namespace glow {

/// Whole rows of the frame, in the working space.
struct Picture {
  /// What is to be shown, and the same without the glow. Premultiplied, where alpha is transparency.
  RgbPlanes shown;
  RgbPlanes before;
  /// The beauty's colour where the file stores it unassociated and it is not all opaque, else empty.
  RgbPlanes straight;
  /// As stored. Empty where the beauty has none.
  Plane alpha;
  /// Empty unless asked for.
  RgbPlanes glow;
};

/// One look on one frame: a first pass over the source, after which any band of the result can be made.
class GlowPass {
 public:
  /// Chooses the source and makes the plan, but reads no more pixels than that takes. `look` and `show` take
  /// the place of the job's.
  GlowPass(Inputs& inputs, const FrameJob& job, const Look& look, const Show& show, Workshop& workshop,
           Report& report);

  const Plan& plan() const { return plan_; }
  const Source& source() const { return source_; }
  /// After spread().
  const Engine& engine() const { return *engine_; }
  /// The height of band that suits the inputs and is a multiple of `block_rows`.
  int band_rows(int block_rows) const;
  /// For its buffers and for bands of that height on every thread, with the inputs'.
  uint64_t memory_needed(int block_rows) const;

  /// The first pass. Adds its warnings to `report`.
  void spread(Report& report);
  /// The second pass, over bands that are a multiple of `block_rows` high. Adds its warnings to `report`.
  void for_each_band(int block_rows, Report& report, const std::function<Commit(Band&)>& task) const;

  /// `band` must be over rows of the frame.
  Picture picture(Band& band, bool with_glow) const;
  RgbPlanes source_rows(Range rows) const;

 private:
  Inputs& inputs_;
  Workshop& workshop_;
  Show show_;
  Source source_;
  Veil veil_;
  ColourInput beauty_;
  std::optional<ChannelRef> alpha_;
  Plan plan_;
  const Device& device_;
  /// Made late, so that a pass that waits for memory holds none.
  std::optional<Engine> engine_;
};

}  // namespace glow
