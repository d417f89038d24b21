#include "io/module.h"

#include <dlfcn.h>
#include <cstdlib>

#include "base/error.h"
#include "base/os/machine.h"

namespace glow {
namespace {

/// What the module's one exported function returns. Modules are never unloaded.
template <class Interface>
Interface& load(const char* file) {
  void* module = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  void* entry = module ? dlsym(module, "glow_module") : nullptr;
  if (!entry) fail("cannot load a part of glowtool: {}", dlerror());
  return *reinterpret_cast<Interface* (*)()>(entry)();
}

}  // namespace

const AnimatingModule& png_jpeg_module() {
  static const auto& module = load<const AnimatingModule>("libglow_png_jpeg.so");
  return module;
}

const WebpModule& webp_module() {
  static const auto& module = load<const WebpModule>("libglow_webp.so");
  return module;
}

const ColourModule& colour_module() {
  static const auto& module = load<const ColourModule>("libglow_ocio.so");
  return module;
}

const char* users_colour_config() {
  const char* path = std::getenv("OCIO");
  return path && *path ? path : nullptr;
}

const FormatsModule& formats_module() {
  static const auto& module = []() -> const FormatsModule& {
    // As measured for conda-forge's build, with a margin.
    require_room_to_load("OpenImageIO", 210 << 20, 64 << 20);
    return load<const FormatsModule>("libglow_formats.so");
  }();
  return module;
}

LuminanceChromaReader& luminance_chroma_module() {
  static auto& module = load<LuminanceChromaReader>("libglow_luminance_chroma.so");
  return module;
}

}  // namespace glow
