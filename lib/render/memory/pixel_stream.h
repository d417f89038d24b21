#pragma once

#include "image/pixels.h"
#include "render/reading/pictures.h"

namespace glow {

/// A caller's Y, Y A, R G B or R G B A pixels. Planar ones, and interleaved floats, are read where they lie.
/// Others are copied a band at a time.
class PixelStream final : public Stream {
 public:
  /// For kernels that run on `device`.
  PixelStream(const std::string& name, const Pixels& pixels, const Device& device);

  /// Floats are linear and premultiplied, as in an EXR file. Integers are sRGB and straight, as in a PNG.
  Picture picture() const;
  /// The channel R, G, B, A or Y.
  Picture channel(const std::string& name) const;

  std::map<size_t, Plane> read(Range rows, size_t channel) const override;
  std::optional<Pixels> interleaved(Range rows) const override;

 private:
  bool is_interleaved_colour() const;

  Pixels pixels_;
  bool is_for_cpu_;
};

/// Stores a plane for each channel, of the type of `pixels`, wherever those lie.
void store(std::span<const Plane> planes, const Pixels& pixels);
/// Copies one channel to another of the same type, on the same device.
void copy_channel(const Pixels& from, const Pixels& to);

}  // namespace glow
