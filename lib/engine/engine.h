#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/thread_pool.h"
#include "image/plane.h"
#include "plan/plan.h"

namespace glow {

/// The rows that are worked on together, few enough to stay in cache.
constexpr int strip_rows = 32;

/// One term of the source, over some rows.
struct Emitter {
  /// Half or float, and all of one type.
  Colour colour;
  /// Finite floats, or empty.
  Colour weight;
  Rgb gain{1, 1, 1};
  Grade grade;
  double threshold = 0;
  double knee = 0;
};

/// What glows in some rows of the frame.
struct SourceBand {
  Range rows;
  std::vector<Emitter> emitters;
  /// Finite floats, for the alpha-add blend.
  Plane alpha;
};

/// Runs a Plan over one frame: gather() every band of the source, then spread(), then take any rows of the
/// result. The const functions may be called from many threads.
class Engine {
 public:
  /// `plan` must outlive the engine.
  explicit Engine(const Plan& plan);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  static uint64_t memory_needed(const Plan& plan);

  /// Reduces a band at once. What it returns must be run in band order.
  Commit gather(const SourceBand& band) const;
  /// `keep_stages` lets stage() show them all.
  void spread(ThreadPool& pool, bool keep_stages = false);
  /// Whether any of the source was brighter than black.
  bool has_light() const;

  Colour source(const SourceBand& band) const;
  Colour glow(Range rows) const;
  /// The whole of one of the plan's stages.
  Colour stage(size_t index) const;
  /// `beauty`, half or float over whole rows of the frame, with the glow blended in. Only `conserve` reads
  /// `band`.
  Colour composite(const Colour& beauty, const SourceBand& band) const;

 private:
  struct State;
  Colour blend(const Colour& beauty, const SourceBand& band, Blend mode) const;

  const Plan& plan_;
  std::unique_ptr<State> state_;
};

}  // namespace glow
