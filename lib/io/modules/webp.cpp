#include "io/webp/webp.h"

#include "io/module.h"

namespace glow {
namespace {

class Webp final : public WebpModule {
 public:
  std::shared_ptr<const Reader> open(const std::string& path, const ReadOptions& /*options*/) const override {
    return webp::open(path);
  }
  Timing timing_of(const std::string& path) const override { return webp::timing_of(path); }
  std::unique_ptr<FrameDecoder> open_animation(const std::string& path) const override {
    return webp::open_animation(path);
  }
  std::unique_ptr<Writer> create(const WriteRequest& request, OutputFile& file) const override {
    return webp::create(request, file);
  }
  std::unique_ptr<FrameEncoder> create_animation(const WriteRequest& request, const Timing& timing,
                                                 OutputFile& file) const override {
    return webp::create_animation(request, timing, file);
  }
};

}  // namespace
}  // namespace glow

extern "C" [[gnu::visibility("default")]] const glow::WebpModule* glow_module() {
  static const glow::Webp module;
  return &module;
}
