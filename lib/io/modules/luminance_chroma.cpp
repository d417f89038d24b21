#include <IexBaseExc.h>
#include <ImfRgbaFile.h>

#include "base/error.h"
#include "base/os/machine.h"
#include "image/strided.h"
#include "io/module.h"

namespace glow {
namespace {

RgbPlanes read(const std::string& path, int part, const std::string& layer) {
  try {
    Imf::RgbaInputFile file(part, path.c_str(), layer, 0);
    const Imath::Box2i window = file.dataWindow();
    const Box box{{window.min.x, window.max.x + 1}, {window.min.y, window.max.y + 1}};
    require_memory(path, 2 * sizeof(Imf::Rgba) * box.area());
    std::vector<Imf::Rgba> pixels(box.area());
    file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, box.width());
    file.readPixels(window.min.y, window.max.y);

    RgbPlanes colour;
    constexpr auto step = static_cast<ptrdiff_t>(sizeof(Imf::Rgba));
    auto* first = reinterpret_cast<std::byte*>(pixels.data());
    for (Plane& plane : colour) {
      plane = Plane(SampleType::half, box);
      copy_samples({first, step, step * box.width()}, plane);
      first += size_of(SampleType::half);
    }
    return colour;
  } catch (const Iex::BaseExc& error) {
    fail("{}: the EXR file is incomplete or damaged: {}", path, error.what());
  }
}

}  // namespace
}  // namespace glow

extern "C" [[gnu::visibility("default")]] glow::LuminanceChromaReader* glow_module() { return glow::read; }
