#pragma once

// What a caller has found among its streams for a look. It knows of files and layers; the renderer does not.

#include "image/colour_space.h"
#include "plan/make_plan.h"
#include "render/inputs.h"

namespace glow {

/// A grey or colour image, as it is stored.
struct Picture {
  /// For messages, such as "the layer Emit of shot.exr".
  std::string title;
  ChannelRefs colour;
  std::optional<ChannelRef> alpha;
  SampleType type = SampleType::float32;
  /// The bits in use, where samples are code values.
  int bits = 0;
  ColourSpace space;
  /// Its colour is not multiplied by its alpha.
  bool is_straight = false;
  /// How many pixels it stores.
  int64_t area = 0;

  bool is_grey() const { return colour[0] == colour[1]; }
};

/// One set of identifier channels, and the objects that are chosen in it.
struct ObjectSet {
  std::string name;
  std::vector<ObjectsInput::RankRefs> ranks;
  /// By threshold, the gain of each identifier. Objects with one threshold cost the same as one object.
  std::map<std::optional<double>, std::map<uint32_t, Rgb>> gains;

  void choose(uint32_t id, const Term& term, int frame);
};

/// For the names in one glow.
struct GlowPictures {
  enum class MaskKind {
    /// Light or a matte, as the look says or else as its pixels suggest.
    picture,
    /// Known to be light, however grey or dim it is.
    emission,
    /// The channel that `mask-channel` names.
    channel
  };

  std::optional<Picture> mask;
  MaskKind mask_kind = MaskKind::picture;
  /// By the name that a `glow-layer` or `specular` term gives.
  std::map<std::string, Picture> layers;
  /// Those that `crypto` chooses.
  std::vector<ObjectSet> objects;
  std::vector<ObjectSet> excluded;
  /// One channel, where the glow needs it.
  std::optional<Picture> depth;
  /// For `id`, with the name of its layer.
  std::optional<Picture> index_pass;
  std::string index_pass_name;
  std::optional<Picture> dirt;
  EffectImages images;
};

struct Pictures {
  Geometry geometry;
  Picture beauty;
  /// Its alpha may be guessed to be a glow map.
  bool may_be_glow_map = false;
  /// That of the MASK that the user gave, whether or not any glow uses it. Else empty.
  std::string mask_name;
  /// Holds the glow back. Its alpha is the matte if that hides anything, and else its grey.
  std::optional<Picture> holdout;
  /// Or these do.
  std::optional<ObjectSet> held_out_objects;
  /// One for each glow of the look.
  std::vector<GlowPictures> glows;
  /// Bands are best at least this high.
  int block_rows = 1;
  bool is_on_gpu = false;

  /// Both before any padding.
  Canvas canvas(const Look& look) const;
  Geometry cell_geometry(const Look& look) const;
};

/// A term's gain and tint together.
Rgb gain_of(const Term& term, int frame);

/// The space that the beauty, stored in `beauty`, glows in.
inline ColourSpace working_space(const ColourSpace& beauty, Space space) {
  return space == Space::stored ? beauty : beauty.linear();
}

}  // namespace glow
