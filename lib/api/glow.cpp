#include "glow/glow.h"

#include "device/cuda.h"
#include "render/memory/memory_renderer.h"
#include "shot/find_images.h"
#include "shot/find_view.h"
#include "shot/look_reader.h"
#include "shot/run_frame.h"

namespace glow {
namespace {

Pixels pixels_of(const ImageView& image, const std::string& name) {
  constexpr std::array types{SampleType::half, SampleType::float32, SampleType::uint8, SampleType::uint16};
  constexpr ptrdiff_t longest_stride = ptrdiff_t{1} << 40;
  if (!image.pixels) fail("{}: its pixels are null", name);
  if (image.width < 1 || image.height < 1)
    fail("{}: is {}x{}, which holds no pixels", name, image.width, image.height);
  if (image.channels < 1 || image.channels > 4) fail("{}: has {} channels, not 1 to 4", name, image.channels);
  if (static_cast<size_t>(image.type) >= types.size()) fail("{}: its type is not a PixelType", name);
  for (const ptrdiff_t stride : {image.pixel_stride, image.row_stride, image.channel_stride}) {
    if (stride < -longest_stride || stride > longest_stride)
      fail("{}: a stride of {} bytes is past the limit of 2^40", name, stride);
  }

  const Box box = checked_window(name, 0, 0, image.width - 1, image.height - 1);
  const Memory first = image.memory == MemoryKind::cuda
                           ? with_context(name, [&] { return cuda_memory(image.pixels); })
                           : Memory::borrowed(image.pixels);
  Pixels pixels = Pixels::interleaved(first, types.at(static_cast<size_t>(image.type)), box, image.channels);
  if (image.channel_stride != 0) pixels.channel_stride = image.channel_stride;
  if (image.pixel_stride != 0) pixels.pixel_stride = image.pixel_stride;
  pixels.row_stride = image.row_stride != 0 ? image.row_stride : pixels.pixel_stride * image.width;
  if (pixels.overlaps_itself()) fail("{}: its strides make its samples overlap", name);
  return pixels;
}

/// Takes out of the settings those that are the `viewing`'s.
LookRequest request_of(const Options& options, Viewing& viewing) {
  LookRequest request;
  request.add_look(options.look);
  for (const auto& setting : options.settings) {
    const std::string& name = setting.first;
    if (!with_context(name, [&] { return set_viewing(viewing, name, setting.second); }))
      request.add(name, setting.second);
  }
  return request;
}

}  // namespace

struct Glow::State {
  explicit State(const Options& options)
      : loaded(request_of(options, viewing).load(look_reader([this](const std::string& path) {
          look_files.push_back(path);
        }))),
        device(parse_device(options.device)),
        context(options.threads),
        renderer(loaded.look, context) {}

  std::vector<std::string> warnings_of(Report report) const {
    report.warnings.insert(report.warnings.begin(), loaded.warnings.begin(), loaded.warnings.end());
    return std::move(report.warnings);
  }

  /// `files` must last as long as the job.
  MemoryJob job_for(const ImageView& beauty, const Passes& passes, std::optional<int> frame,
                    std::optional<InputFiles>& files) {
    const auto pass = [](const std::optional<ImageView>& image, const std::string& name) {
      return image ? std::optional(pixels_of(*image, name)) : std::nullopt;
    };
    MemoryJob job{.beauty = pixels_of(beauty, "the beauty"),
                  .mask = pass(passes.mask, "the mask"),
                  .depth = pass(passes.depth, "the depth"),
                  .holdout = pass(passes.holdout, "the holdout"),
                  .frame = frame,
                  .device = device,
                  .exposure = viewing.exposure};
    static const FrameJob no_job;
    files.emplace(no_job, job.beauty.box, 1);
    job.find_images = [&](const GlowSettings& glow, const Geometry& geometry, GlowPictures& pictures) {
      find_images(*files, loaded.look, glow, geometry, context, pictures);
    };
    return job;
  }

  std::vector<std::string> look_files;
  Viewing viewing;
  LookFile loaded;
  DeviceChoice device;
  RenderContext context;
  MemoryRenderer renderer;
};

Glow::Glow(const Options& options) : state_(std::make_unique<State>(options)) {}
Glow::~Glow() = default;
Glow::Glow(Glow&&) noexcept = default;
Glow& Glow::operator=(Glow&&) noexcept = default;

std::vector<std::string> Glow::apply(const ImageView& beauty, const std::optional<ImageView>& mask,
                                     std::optional<int> frame, void* cuda_stream) const {
  if (state_->loaded.look.pad.is_automatic)
    fail_usage("pad: there is no room for it in the beauty; use output_size() and apply_into()");
  return apply_into(beauty, beauty, mask, frame, cuda_stream);
}

std::vector<std::string> Glow::apply_into(const ImageView& output, const ImageView& beauty,
                                          const std::optional<ImageView>& mask, std::optional<int> frame,
                                          void* cuda_stream) const {
  return apply_with(output, beauty, {mask}, frame, cuda_stream);
}

std::vector<std::string> Glow::apply_with(const ImageView& output, const ImageView& beauty,
                                          const Passes& passes, std::optional<int> frame,
                                          void* cuda_stream) const {
  std::optional<InputFiles> files;
  MemoryJob job = state_->job_for(beauty, passes, frame, files);
  job.output = pixels_of(output, "the output");
  if (state_->viewing.changes_anything() && !is_coded(job.output.type))
    fail_without_integers(state_->viewing, "");
  job.view = find_view(state_->viewing, job.space_of(job.beauty), job.output.type, state_->context);
  Report report;
  const auto render = [&] { report = state_->renderer.render(job); };
  job.beauty.first.gpu ? in_order_on_stream(cuda_stream, render) : render();
  return state_->warnings_of(std::move(report));
}

Size Glow::output_size(const ImageView& beauty, const Passes& passes, std::optional<int> frame,
                       void* cuda_stream) const {
  std::optional<InputFiles> files;
  const MemoryJob job = state_->job_for(beauty, passes, frame, files);
  Box box;
  const auto measure = [&] { box = state_->renderer.output_size(job); };
  job.beauty.first.gpu ? in_order_on_stream(cuda_stream, measure) : measure();
  return {box.width(), box.height()};
}

std::vector<std::string> Glow::apply_to_files(const std::string& beauty, const std::string& mask,
                                              const std::string& output, std::optional<int> frame) const {
  FileGuard guard;
  const FrameJob job{.beauty = beauty,
                     .mask = mask,
                     .outputs = {output},
                     .frame = frame,
                     .look = state_->loaded.look,
                     .device = state_->device,
                     .viewing = state_->viewing,
                     .guard = &guard};
  for (const std::string& path : state_->look_files) guard.will_read(path);
  announce_files(job, guard);
  return state_->warnings_of(run_frame(job, state_->context));
}

}  // namespace glow
