#pragma once

#include "image/pixels.h"
#include "render/reading/pictures.h"

namespace glow {

/// A caller's Y, Y A, R G B or R G B A pixels. Planar ones are read where they lie, and others a band at a
/// time.
class PixelStream final : public Stream {
 public:
  PixelStream(const std::string& name, const Pixels& pixels);

  /// Floats are linear and premultiplied, as in an EXR file. Integers are sRGB and straight, as in a PNG.
  Picture picture() const;
  /// The channel R, G, B, A or Y.
  Picture channel(const std::string& name) const;

  std::map<size_t, Plane> read(Range rows, size_t channel) const override;
  bool is_all_finite(Range rows) const override;

 private:
  bool is_interleaved_colour() const;

  Pixels pixels_;
};

/// Stores a plane for each channel, of the type of `pixels`, wherever those lie.
void store(std::span<const Plane> planes, const Pixels& pixels);
/// Copies one channel to another of the same type, on the same device.
void copy_channel(const Pixels& from, const Pixels& to);

}  // namespace glow
