#pragma once

#include <optional>

#include "array.h"
#include "look/load.h"
#include "render/memory/memory_renderer.h"
#include "render/memory/named_images.h"

namespace glow::python {

/// An array, and the letters of its axes.
using Image = std::pair<const Array*, std::string>;

/// The arrays of one call.
struct Inputs {
  Image beauty;
  std::optional<Image> mask;
  std::optional<Image> depth;
  std::optional<Image> protect;
  int images = 1;
  std::optional<int> frame;
  /// The caller's CUDA stream. Where that is not known, the call waits until its work is done.
  std::optional<uintptr_t> stream;
};

/// One look, with what lasts from call to call.
class Renderer {
 public:
  Renderer(const LookRequest& request, const LookReader& reader, int threads);

  /// These are for before the first call. An empty name is the usual one.
  void set_colour(const std::string& space, const std::string& view, double exposure);
  void add_image(const std::string& name, const Image& image, std::optional<uintptr_t> stream);

  const Look& look() const { return loaded_.look; }
  const std::vector<std::string>& look_warnings() const { return loaded_.warnings; }

  /// The height and the width that a result has.
  std::pair<int, int> output_size(const Inputs& inputs);
  /// Gives the warnings.
  std::vector<std::string> render(const Inputs& inputs, const Image& output);

 private:
  MemoryJob job_for(const Inputs& inputs);
  void run(const Pixels& pixels, std::optional<uintptr_t> stream, const std::function<void()>& work);

  LookFile loaded_;
  /// Without a mask and with one.
  std::array<std::vector<std::string>, 2> idle_warnings_;
  std::optional<ColourSpace> space_;
  std::optional<DisplayView> view_;
  double exposure_ = 0;
  NamedImages images_;
  RenderContext context_;
  MemoryRenderer renderer_;
};

}  // namespace glow::python
