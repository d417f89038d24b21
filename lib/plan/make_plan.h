#pragma once

#include "plan/geometry.h"
#include "plan/plan.h"

namespace glow {

/// The images that a glow's effects name, as finite floats. Empty where there is none.
struct EffectImages {
  RgbPlanes kernel;
  Plane aperture;

  bool operator==(const EffectImages&) const = default;
};

/// Which of the caller's inputs plays which part.
struct Wiring {
  struct ForGlow {
    /// With InputIds in the place of nodes.
    std::vector<Emit::Term> terms;
    /// How far the clipped lights of the first term may rise. 1 or less is not at all.
    double recover = 0;
    /// The mask's, for the alpha-add blend. Absent where that is opaque.
    std::optional<InputId> alpha;
    std::vector<InputId> excluded;
    std::optional<InputId> depth;
    std::optional<InputId> dirt;
    EffectImages images;
    /// There is nothing beyond the frame: the picture is an object on a clear background, or is padded.
    bool is_cut_out = false;

    Edge usual_edge() const { return is_cut_out ? Edge::black : Edge::mirror; }
    bool operator==(const ForGlow&) const = default;
  };

  size_t input_count = 0;
  InputId beauty = 0;
  std::optional<InputId> holdout;
  /// The beauty's alpha, for the blend that goes behind it.
  std::optional<InputId> cover;
  /// One for each glow of the look.
  std::vector<ForGlow> glows;

  bool operator==(const Wiring&) const = default;
};

/// `only_octave` leaves out everything but that Gaussian or level of each glow; 0 is the narrowest.
Plan make_plan(const Look& look, const Geometry& geometry, const Wiring& wiring, int frame_number = 0,
               std::optional<int> only_octave = std::nullopt);

}  // namespace glow
