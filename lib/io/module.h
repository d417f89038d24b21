#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "image/view.h"
#include "io/animation.h"
#include "io/reader.h"
#include "io/writer.h"

// Libraries that an EXR job does not need are behind modules, loaded on first use, so that it does not wait
// for them.
namespace glow {

struct FlipError {
  double mean = 0;
  Plane map;
};

/// Reads and writes some formats, as open_image() and create_writer() do.
class CodecModule {
 public:
  virtual ~CodecModule() = default;

  virtual std::shared_ptr<const Reader> open(const std::string& path, const ReadOptions& options) const = 0;
  virtual std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file) const = 0;
};

class AnimatingModule : public CodecModule {
 public:
  /// For frames like the one that `request` describes. `file` must outlive the encoder.
  virtual std::unique_ptr<FrameEncoder> create_animation(const WriteRequest& request, const Timing& timing,
                                                         OutputFile& file) const = 0;
};
const AnimatingModule& png_jpeg_module();

/// ffmpeg cannot read WebP's animations.
class WebpModule : public AnimatingModule {
 public:
  virtual Timing timing_of(const std::string& path) const = 0;
  /// Gives red, green, blue and alpha.
  virtual std::unique_ptr<FrameDecoder> open_animation(const std::string& path) const = 0;
};
const WebpModule& webp_module();

/// OpenColorIO. Its configuration is $OCIO, or else a built-in one for ACES.
class ColourModule {
 public:
  virtual ~ColourModule() = default;

  virtual ColourSpace find_colour_space(const std::string& name) const = 0;
  /// Whether the display has one view that goes by that name.
  virtual bool has_view(const Viewing& viewing) const = 0;
  /// From `linear`, with no exposure. The view `aces` is the built-in one, if $OCIO has none.
  virtual DisplayView view(const ColourSpace& linear, const Viewing& viewing) const = 0;
  virtual ColourSpace display_space(const std::string& display) const = 0;
};

const ColourModule& colour_module();

/// $OCIO, or null.
const char* users_colour_config();

/// OpenImageIO.
class FormatsModule : public CodecModule {
 public:
  /// The perceptual difference of two pictures, as finite floats in linear Rec. 709.
  virtual FlipError flip(const RgbPlanes& golden, const RgbPlanes& actual, bool hdr, int threads) const = 0;

  /// Float coverage over `box` of one line of UTF-8 text, made small enough to fit.
  virtual Plane draw_text(const std::string& text, const Box& box) const = 0;
};

const FormatsModule& formats_module();

/// The whole of a luminance/chroma part or layer, as OpenEXR's C++ library turns it into half RGB.
using LuminanceChromaReader = RgbPlanes(const std::string& path, int part, const std::string& layer);

LuminanceChromaReader& luminance_chroma_module();

}  // namespace glow
