#include <OpenImageIO/imagebuf.h>
#include <OpenImageIO/imagebufalgo.h>
#include <dlfcn.h>

#include <filesystem>

#include "base/error.h"
#include "io/modules/oiio.h"

namespace glow::oiio {
namespace {

/// The build puts it beside this module, so that labels do not depend on the machine's fonts.
std::string font() {
  Dl_info module{};
  dladdr(reinterpret_cast<void*>(&font), &module);
  return std::filesystem::path(module.dli_fname).replace_filename("glow_labels.ttf");
}

}  // namespace

Plane draw_text(const std::string& text, const Box& box) {
  using namespace OIIO::ImageBufAlgo;
  Plane plane = Plane::zeros(SampleType::float32, box);
  const int margin = box.height() / 4;
  int size = box.height() * 2 / 3;
  while (size > 6 && text_size(text, size, font()).width() > box.width() - 2 * margin) --size;
  const std::span samples(plane.row<float>(box.y.begin).data(), box.area());
  OIIO::ImageBuf canvas(OIIO::ImageSpec(box.width(), box.height(), 1, OIIO::TypeFloat),
                        OIIO::make_span(samples.data(), samples.size()));
  if (!render_text(canvas, margin, box.height() - margin - 1, text, size, font(), 1.F, TextAlignX::Left,
                   TextAlignY::Baseline, 0, {}, 1)) {
    fail("cannot draw the label '{}': {}", text, canvas.geterror());
  }
  return plane;
}

}  // namespace glow::oiio
