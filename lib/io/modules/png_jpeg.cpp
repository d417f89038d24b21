#include "io/jpeg/jpeg_reader.h"
#include "io/jpeg/jpeg_writer.h"
#include "io/labels/to_rgb.h"
#include "io/module.h"
#include "io/png/png_reader.h"
#include "io/png/png_writer.h"

namespace glow {
namespace {

class PngAndJpeg final : public AnimatingModule {
 public:
  std::shared_ptr<const Reader> open(const std::string& path, const ReadOptions& /*options*/) const override {
    if (read_start(path, png::signature.size()) == png::signature)
      return as_rgb(std::make_shared<PngReader>(path));
    return as_rgb(std::make_shared<JpegReader>(path));
  }
  std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file) const override {
    return request.format->plugin == "png" ? create_png_writer(request, file)
                                           : create_jpeg_writer(request, file);
  }
  std::unique_ptr<FrameEncoder> create_animation(const WriteRequest& request, const Timing& timing,
                                                 OutputFile& file) const override {
    return create_apng_encoder(request, timing, file);
  }
};

}  // namespace
}  // namespace glow

extern "C" [[gnu::visibility("default")]] const glow::AnimatingModule* glow_module() {
  static const glow::PngAndJpeg module;
  return &module;
}
