#include "renderer.h"

#include "device/cuda.h"
#include "device/device.h"
#include "look/idle_settings.h"
#include "render/pixels/tone_mapping.h"
#include "threads.h"
#include "wording.h"

namespace glow::python {

Renderer::Renderer(const LookRequest& request, const LookReader& reader, int threads)
    : loaded_(request.load(reader)), context_(shared_pool(threads)), renderer_(loaded_.look, context_) {
  for (const bool has_mask : {false, true})
    idle_warnings_.at(has_mask) = warnings_of_idle(request.settings(), look().glows, {.has_mask = has_mask});
}

void Renderer::set_colour(const std::string& space, const std::string& view, double exposure) {
  exposure_ = exposure;
  space_ = known_colour_space(space);
  if (!space_ && !space.empty())
    fail("colorspace: '{}' is not one such as linear, sRGB, Rec709, gamma2.2, Cineon, ACEScg or pq_rec2020",
         space);
  view_ = builtin_view(view, space_.value_or(ColourSpace{}).gamut());
  if (!view_ && !view.empty()) fail("view: '{}' is neither agx nor neutral", view);
}

void Renderer::run(const Pixels& pixels, std::optional<uintptr_t> stream, const std::function<void()>& work) {
  without_the_gil(context_.pool, [&] {
    if (!pixels.first.gpu) return work();
    in_order_on_stream(std::bit_cast<void*>(stream.value_or(0)), work);
    if (!stream) pixels.first.gpu->finish();
  });
}

void Renderer::add_image(const std::string& name, const Image& image, std::optional<uintptr_t> stream) {
  const Pixels pixels = image.first->pixels(image.second, 1);
  run(pixels, stream, [&] { images_.add(name, pixels); });
}

MemoryJob Renderer::job_for(const Inputs& inputs) {
  const auto pixels_of = [&](const std::optional<Image>& image) {
    return image ? std::optional(image->first->pixels(image->second, inputs.images)) : std::nullopt;
  };
  MemoryJob job{.beauty = *pixels_of(inputs.beauty),
                .mask = pixels_of(inputs.mask),
                .depth = pixels_of(inputs.depth),
                .holdout = pixels_of(inputs.protect),
                .frame = inputs.frame,
                .space = space_,
                .exposure = exposure_,
                .view = view_};
  images_.supply(job, look(), context_);
  return job;
}

std::pair<int, int> Renderer::output_size(const Inputs& inputs) {
  const MemoryJob job = job_for(inputs);
  Box box;
  run(job.beauty, inputs.stream, [&] { box = renderer_.output_size(job); });
  return {box.height(), box.width()};
}

std::vector<std::string> Renderer::render(const Inputs& inputs, const Image& output) {
  MemoryJob job = job_for(inputs);
  job.output = output.first->pixels(output.second, inputs.images);
  if ((view_ || exposure_ != 0) && !is_coded(job.output.type))
    fail("{}: needs a result of integers; give an out of uint8 or uint16", view_ ? "view" : "exposure");
  std::vector<std::string> warnings;
  run(job.beauty, inputs.stream, [&] { warnings = renderer_.render(job).warnings; });
  std::ranges::copy(idle_warnings_.at(job.mask.has_value()), std::back_inserter(warnings));
  std::ranges::transform(warnings, warnings.begin(), in_python_terms);
  return warnings;
}

}  // namespace glow::python
