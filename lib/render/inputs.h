#pragma once

// The inputs of a Plan: channels of the caller's streams, and how to make light or a matte of them.

#include <variant>

#include "render/band.h"
#include "render/pixels/mattes.h"
#include "render/pixels/recolour.h"

namespace glow {

/// A matte may ring a little above 1. Anything brighter is light, or data such as depth.
constexpr float brightest_matte = 1.25F;

/// Channels that hold colour.
struct ColourInput {
  ChannelRefs channels;
  /// From the stored values to the working space.
  std::shared_ptr<const Recolour> decode;
  /// Absent where decoding alone gives premultiplied light.
  std::optional<ChannelRef> alpha;
  /// The reverse of `decode`, for integers that were multiplied by alpha after they were encoded.
  std::shared_ptr<const Recolour> encode;

  bool is_straight() const { return alpha && !encode; }
  /// In the working space, at the stream's own size. Straight colour is still straight.
  RgbPlanes read_own(Band& band) const;
  /// Premultiplied, and where it lies on the beauty.
  RgbPlanes read(Band& band) const;
  /// The same, but it may leave out black columns at either end.
  RgbPlanes read_lit(Band& band) const;
};

/// Channels that hold a weight, which is data and is not decoded.
struct WeightInput {
  ChannelRefs channels;
  /// Multiplies it.
  std::optional<ChannelRef> alpha;
  std::optional<Interval> range;
  /// If not empty, a weight above `brightest_matte` is refused in this name.
  std::string must_be_a_matte;

  /// Finite floats.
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

using AnyInput = std::variant<ColourInput, WeightInput, ObjectsInput>;
/// By InputId.
using InputList = std::vector<AnyInput>;

/// Colour, a weight, or the matte of objects.
RgbPlanes read_planes(const AnyInput& input, Band& band);

}  // namespace glow
