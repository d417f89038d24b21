#pragma once

#include "image/pixels.h"
#include "render/reading/pictures.h"

namespace glow {

/// A caller's Y, Y A, R G B or R G B A pixels. Planar ones, and interleaved floats, are read where they lie.
/// Others are copied a band at a time. On a GPU they may be a batch, whose images then lie one below the
/// other.
class PixelStream final : public Stream {
 public:
  /// For kernels that run on `device`. With a `display`, it is stretched over that.
  PixelStream(const std::string& name, const Pixels& pixels, const Device& device,
              const std::optional<Box>& display = std::nullopt);

  /// Floats are linear and premultiplied, as in an EXR file. Integers are sRGB and straight, as in a PNG.
  Picture picture(const std::optional<ColourSpace>& space = std::nullopt) const;
  /// The channel R, G, B, A or Y.
  Picture channel(const std::string& name) const;

  std::map<size_t, Plane> read(Range rows, size_t channel) const override;
  std::optional<Pixels> interleaved(Range rows) const override;

 private:
  bool is_interleaved_colour() const;

  Pixels pixels_;
  bool is_read_in_place_;
};

/// Stores a plane for each channel, of the type of `pixels`, wherever those lie.
void store(std::span<const Plane> planes, const Pixels& pixels);
/// Copies one image, or on a GPU a batch, to another of the same type and channels on the same device.
void copy_pixels(const Pixels& from, const Pixels& to);
/// A planar copy on the same device.
Pixels copy_of(const Pixels& pixels);

/// Linear for floats, and sRGB for integers.
ColourSpace usual_space(SampleType type);

}  // namespace glow
