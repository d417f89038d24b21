#include "render/memory/memory_job.h"

#include "render/memory/pixel_stream.h"

namespace glow {
namespace {

void check_beside_beauty(const Pixels& pixels, std::string_view name, const Pixels& beauty) {
  if (pixels.first.gpu != beauty.first.gpu) fail("{}: is not on the same device as the beauty", name);
  if (pixels.images != beauty.images)
    fail("{}: is a batch of {} but the beauty is one of {}", name, pixels.images, beauty.images);
  if (pixels.first.gpu && !pixels.some_images({0, 1}).suits_kernels())
    fail("{}: on a GPU its samples must be aligned to their size, and lie within 2^31 samples of each other",
         name);
}

}  // namespace

void check_size(const Box& box, std::string_view name, const Box& wanted, bool is_padded) {
  if (!box.same_size(wanted))
    fail("{}: is {} but the beauty is {}{}", name, to_text(box), to_text(at_origin(wanted)),
         is_padded ? " with its padding" : "");
}

std::vector<std::pair<const char*, Pixels*>> MemoryJob::inputs() {
  std::vector<std::pair<const char*, Pixels*>> all{{beauty_name, &beauty}};
  for (const auto& [name, pass] :
       {std::pair{mask_name, &mask}, {depth_name, &depth}, {holdout_name, &holdout}}) {
    if (*pass) all.emplace_back(name, &**pass);
  }
  return all;
}

std::vector<std::pair<const char*, const Pixels*>> MemoryJob::inputs() const {
  const auto all = const_cast<MemoryJob&>(*this).inputs();
  return {all.begin(), all.end()};
}

MemoryJob MemoryJob::some_images(Range wanted) const {
  MemoryJob part = *this;
  for (const auto& [name, pixels] : part.inputs()) *pixels = pixels->some_images(wanted);
  part.output = output.some_images(wanted);
  if (frame) part.frame = *frame + wanted.begin;
  return part;
}

ColourSpace MemoryJob::space_of(const Pixels& pixels) const {
  return space && is_coded(pixels.type) == is_coded(beauty.type) ? *space : usual_space(pixels.type);
}

void MemoryJob::check_inputs() const {
  for (const auto& [name, pixels] : inputs()) {
    check_size(pixels->box, name, beauty.box);
    check_beside_beauty(*pixels, name, beauty);
  }
  if (frame > std::numeric_limits<int>::max() - (beauty.images - 1))
    fail_usage("frame: the batch would run past the last frame number");
}

void MemoryJob::check_output() const {
  check_beside_beauty(output, output_name, beauty);
  if (output.overlaps_itself()) fail("{}: its strides make its samples overlap", output_name);
}

}  // namespace glow
