#pragma once
// How a movie's frames hold their colour, and the way to RGB and back.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "image/colour_space.h"
#include "image/plane.h"

namespace glow {

/// The codes of ITU-T H.273, as a movie states them.
struct ColourTags {
  static constexpr int unspecified = 2;

  int primaries = unspecified;
  int transfer = unspecified;
  int matrix = unspecified;
  std::optional<bool> is_full_range;

  /// Of the RGB. Every curve for an ordinary display is taken as sRGB's, as browsers show them.
  ColourSpace space() const;
};

/// The planes of a frame: red, green and blue, or luma and two colour differences; and then any alpha.
struct Coding {
  static constexpr int rgb = 0;
  static constexpr int rec709 = 1;
  static constexpr int rec601 = 6;
  static constexpr int rec2020 = 9;

  /// H.273's code.
  int matrix = rgb;
  bool is_full_range = true;
  int bits = 8;
  /// How often the colour differences are halved, 0 or 1, and how far their first sample is past the first
  /// pixel.
  int shift_x = 0;
  int shift_y = 0;
  double site_x = 0;
  double site_y = 0.5;
  bool has_alpha = false;

  SampleType type() const { return bits > 8 ? SampleType::uint16 : SampleType::uint8; }
  /// Whether its planes are those of an image as they are.
  bool is_plain() const { return matrix == rgb && bits == 8; }
  size_t plane_count() const { return has_alpha ? 4 : 3; }
  /// Uninitialised.
  std::vector<Plane> planes(const Box& frame) const;
  bool operator==(const Coding&) const = default;
};

bool is_known_matrix(int matrix);

/// Red, green, blue and any alpha, as codes that fill the coding's type.
std::vector<Plane> to_rgb(const std::vector<Plane>& stored, const Coding& coding);

/// A frame as it was stored, and as to_rgb() gave it.
struct CodedFrame {
  Coding coding;
  std::vector<Plane> stored;
  std::vector<Plane> rgb;
};

/// The reverse of to_rgb(), for a band of a `picture`, into the planes of a frame that may be a pixel larger.
/// `rgb` is uint16 unless the coding is plain. If it was made from an `original` of a like coding, only what
/// has changed is converted, and added to that.
void from_rgb(std::span<const Plane> rgb, const Box& picture, const Coding& coding,
              const CodedFrame* original, std::span<const Plane> planes);

}  // namespace glow
