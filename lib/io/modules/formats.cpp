#include "io/labels/to_rgb.h"
#include "io/modules/oiio.h"

namespace glow {
namespace {

class Formats final : public FormatsModule {
 public:
  std::shared_ptr<const Reader> open(const std::string& path, const ReadOptions& options) const override {
    return as_rgb(std::make_shared<oiio::ImageReader>(path, options));
  }
  std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file) const override {
    return oiio::create_writer(request, file);
  }
  FlipError flip(const RgbPlanes& golden, const RgbPlanes& actual, bool hdr, int threads) const override {
    return oiio::flip(golden, actual, hdr, threads);
  }
  Plane draw_text(const std::string& text, const Box& box) const override {
    return oiio::draw_text(text, box);
  }
};

}  // namespace
}  // namespace glow

extern "C" [[gnu::visibility("default")]] const glow::FormatsModule* glow_module() {
  static const glow::Formats module;
  return &module;
}
