#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "render/engine.h"
#include "render/mattes.h"
#include "shot/recolour.h"
#include "shot/stream.h"

// What glows, as channels of the inputs. choose_source.h makes one of a Look.
namespace glow {

using ChannelRefs = std::array<ChannelRef, 3>;

/// A matte may ring a little above 1. Anything brighter is light, or data such as depth.
constexpr float brightest_matte = 1.25F;

/// Channels that hold colour.
struct ColourInput {
  ChannelRefs channels;
  std::shared_ptr<const Recolour> decode;
  /// The alpha that the colour is still to be multiplied by, or with `encode` that its codes have been.
  std::optional<ChannelRef> alpha;
  std::shared_ptr<const Recolour> encode;

  bool is_straight() const { return alpha && !encode; }
  /// In the working space, where the stream has them: not yet placed, and not yet multiplied if it is
  /// straight.
  RgbPlanes read_own(Band& band) const;
  RgbPlanes read(Band& band) const;
};

/// Channels that hold a weight, which is data and is not decoded.
struct WeightInput {
  ChannelRefs channels;
  std::optional<ChannelRef> alpha;
  std::optional<Interval> range;
  /// It is an anti-aliased matte, whose coverage the colour already holds.
  bool is_coverage = false;

  RgbPlanes read(Band& band) const;
};

/// Objects, by their identifiers.
struct ObjectsInput {
  struct RankRefs {
    ChannelRef ids;
    /// Absent in an object-index pass, which has one object to a pixel.
    std::optional<ChannelRef> coverage;
  };

  std::vector<RankRefs> ranks;
  std::shared_ptr<const IdTable> table;
  /// Those in the table, where they are few enough for a band to be searched for them.
  std::vector<uint32_t> few_ids;

  Selection read(Band& band) const;
};

struct SourceTerm {
  ColourInput colour;
  std::variant<std::monostate, WeightInput, ObjectsInput> matte;
  Rgb gain{1, 1, 1};
  double threshold = 0;
  /// Its tints and channels make no colour out of grey.
  bool is_grey = false;
};

struct Source {
  std::vector<SourceTerm> terms;
  Grade grade;
  double knee = 0;
  /// For the alpha-add blend.
  std::optional<WeightInput> alpha;
  /// The beauty's alpha is a glow map or other data, not transparency.
  bool alpha_is_data = false;
  bool is_cut_out = false;
  /// What to try if it comes out black.
  std::string advice;

  /// The rows around its own that a band must hold.
  int margin() const;
  bool is_grey() const;
  /// `band` holds `rows` and the margin.
  SourceBand read(Band& band, Range rows) const;
};

/// What strengthens the glow in places, or holds it back.
struct Veil {
  std::optional<ColourInput> dirt;
  double dirt_strength = 0;
  std::optional<WeightInput> protect;
  std::string protect_name;

  /// Fills in the veil of `target`, over `box`, if there is one.
  void read(Band& band, const Box& box, SourceBand& target) const;
};

}  // namespace glow
