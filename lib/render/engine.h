#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/thread_pool.h"
#include "device/devices.h"
#include "image/plane.h"
#include "plan/plan.h"
#include "render/spectra.h"

namespace glow {

/// The rows that are worked on together, few enough to stay in cache.
constexpr int strip_rows = 32;

/// One term of the source, over some rows.
struct Emitter {
  /// Half or float, and all of one type.
  RgbPlanes colour;
  /// Finite floats, or empty.
  RgbPlanes weight;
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
  /// Finite floats over the whole rows that multiply the glow, or empty.
  RgbPlanes veil;
  /// Beside a veil: the share of each pixel that `conserve` may take light from.
  Plane unprotected;
};

class Resident;
class Surface;

/// Runs a Plan over one frame: gather() every band of the source, then spread(), then take any rows of the
/// result. The const functions may be called from many threads.
class Engine {
 public:
  /// `plan` must outlive the engine.
  Engine(const Plan& plan, const Device& device);
  /// With what an earlier engine for the same plan has left on the device.
  Engine(const Plan& plan, std::shared_ptr<Resident> resident);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  static uint64_t memory_needed(const Plan& plan);
  /// Bands are best a multiple of this high.
  static int band_rows(const Device& device);

  /// Reduces a band at once. What it returns must be run in band order.
  Commit gather(const SourceBand& band) const;
  /// Whether any of the source was brighter than black. Before spread().
  bool has_light() const;
  /// `keep_stages` lets stage() show them all.
  void spread(ThreadPool& pool, Spectra& spectra, bool keep_stages = false);

  RgbPlanes source(const SourceBand& band) const;
  /// Only the band's rows and veil count.
  RgbPlanes glow(const SourceBand& band) const;
  /// The whole of a stage of one of the plan's spreads.
  RgbPlanes stage(size_t spread, size_t index) const;
  /// `beauty`, half or float over the band's rows, with the glow blended in. Only `conserve` reads its
  /// emitters.
  RgbPlanes composite(const RgbPlanes& beauty, const SourceBand& band) const;
  /// The same for channels of one type, left on the device.
  Surface blend(const RgbPlanes& beauty, const SourceBand& band, Blend mode) const;

 private:
  struct State;
  const Plan& plan_;
  std::unique_ptr<State> state_;
};

}  // namespace glow
