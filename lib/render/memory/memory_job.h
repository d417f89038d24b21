#pragma once

#include <functional>

#include "device/devices.h"
#include "image/view.h"
#include "render/reading/pictures.h"

namespace glow {

/// A frame in a caller's memory, or a batch of them. Its images have one size but for the output's padding,
/// and are all on the host or all on one GPU.
struct MemoryJob {
  Pixels beauty;
  std::optional<Pixels> mask;
  /// The first channel is the distance.
  std::optional<Pixels> depth;
  /// As a file for --protect.
  std::optional<Pixels> holdout;
  /// May be the beauty, or overlap any input in any other way.
  Pixels output;
  /// A batch is a sequence that starts there.
  std::optional<int> frame;
  /// For pixels on the host. Those on a GPU are worked on there.
  DeviceChoice device;
  /// As --colorspace: for the beauty, and for a mask and an output that are, like it, integers or floats.
  std::optional<ColourSpace> space;
  /// For an output of integers.
  double exposure = 0;
  std::optional<DisplayView> view;
  /// Adds the images that a glow names, such as its kernel. They must last until render() returns.
  std::function<void(const GlowSettings&, const Geometry&, GlowPictures&)> find_images;

  /// The inputs that it has, each with its name for messages.
  std::vector<std::pair<const char*, Pixels*>> inputs();
  std::vector<std::pair<const char*, const Pixels*>> inputs() const;
  MemoryJob some_images(Range wanted) const;
  ColourSpace space_of(const Pixels& pixels) const;

  // These throw for images that do not go with the beauty.
  void check_inputs() const;
  /// Its size is not checked, as that depends on the look.
  void check_output() const;
};

constexpr const char* beauty_name = "the beauty";
constexpr const char* mask_name = "the mask";
constexpr const char* depth_name = "the depth";
constexpr const char* holdout_name = "the holdout";
constexpr const char* output_name = "the output";

void check_size(const Box& box, std::string_view name, const Box& wanted, bool is_padded = false);

}  // namespace glow
