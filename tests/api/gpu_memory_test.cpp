// Pixels that are already on a GPU.

#include <cstring>

#include "base/os/shared_library.h"
#include "look/load.h"
#include "render/memory/memory_renderer.h"
#include "support/buffer.h"
#include "support/cli.h"
#include "support/reference.h"

namespace test::gpu_memory_test {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

struct Case {
  std::string type;
  std::string beauty;
  /// Empty for none.
  std::string mask;
  Settings settings;

  glow::Look look() const {
    glow::LookRequest request;
    request.add_look("default");
    for (const auto& [name, value] : settings) request.add(name, value);
    return request.load({}).look;
  }
  /// A cut-out, so that there is something to guess from its alpha.
  Image beauty_image() const {
    const Image full = noise(128, 72, beauty, 1, type.starts_with("uint") ? 1 : 2);
    return full.mapped(
        [&](int x, int y, int c) { return x > 30 ? std::min(full.at(x, y, c), c == 3 ? 1 : 2.0) : 0; });
  }
  Image mask_image() const {
    return noise(128, 72, mask.empty() ? "Y" : mask, 2).mapped([](int x, int y, int c) {
      return (x + y) % 9 < 3 ? 1 - 0.25 * c : 0;
    });
  }
  /// A code, or a step of half, on top of the devices' own difference.
  double tolerance() const { return type == "uint8" ? 2.01 / 255 : 0.005; }
};

const std::vector<Case> cases{
    {"float", "R,G,B", "R,G,B", {}},
    {"half", "R,G,B,A", "", {{"look", "neon"}, {"look", "star"}, {"glow-max", "0.1"}}},
    {"half", "R,G,B,A", "R,G,B,A", {{"blend", "alpha-add"}}},
    {"float", "R,G,B,A", "Y", {{"mask-as", "coverage"}, {"blend", "conserve"}}},
    {"float", "Y", "Y", {{"id", "1"}}},
    {"uint8", "R,G,B,A", "", {}},
    {"half", "R,G,B,A", "Y", {{"cells", "2x3"}, {"edge", "wrap"}}},
    {"float", "R,G,B,A", "", {{"silhouette", "true"}, {"blend", "behind"}}},
    {"float", "R,G,B", "", {{"silhouette", "true"}}},
    {"float", "R,G,B", "R,G,B", {{"rays", "0.3,0.2"}, {"ghosts", "3"}, {"ring-strength", "0.1"}}},
    {"half",
     "R,G,B",
     "R,G,B",
     {{"size", "60%"}, {"dispersion", "0.3"}, {"edge", "clamp"}, {"look", "radeon"}}},
    {"float", "R,G,B,A", "Y", {{"size", "30px"}, {"edge", "wrap"}, {"blend", "conserve"}}},
    {"uint16", "R,G,B,A", "", {{"cells", "4x2"}}},
    {"uint16", "R,G,B", "Y", {{"blend", "screen"}}}};

Image on_the_cpu(const Case& job) {
  const Buffer beauty(job.beauty_image(), job.type);
  const Buffer mask(job.mask_image(), job.type);
  glow::Glow({.settings = job.settings})
      .apply(beauty.view, job.mask.empty() ? std::nullopt : std::optional(mask.view));
  EXPECT_GT(largest_difference(beauty.image(), job.beauty_image()), 0.02);
  return beauty.image();
}

size_t size_of(const Buffer& planar) { return planar.view.channel_stride * planar.view.channels; }

glow::Pixels upload(const Buffer& planar, const std::string& type, const glow::Device& device) {
  const glow::ImageView& view = planar.view;
  return {device.upload(glow::Memory::borrowed(view.pixels), size_of(planar)),
          static_cast<glow::SampleType>(glow::parse_choice(type, "uint8|uint16|half|float")),
          {{0, view.width}, {0, view.height}},
          view.channels,
          view.pixel_stride,
          view.row_stride,
          view.channel_stride};
}

void download(const glow::Pixels& pixels, const Buffer& planar) {
  const glow::Memory copy = device_of(pixels.first).download(pixels.first, size_of(planar));
  std::memmove(planar.view.pixels, copy.host.get(), size_of(planar));
}

class OnOpenCl : public Cli, public testing::WithParamInterface<size_t> {
 protected:
  void SetUp() override {
    Cli::SetUp();
    require_device("opencl");
    if (IsSkipped() || HasFailure()) return;
    setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors", 0);
    opencl = &glow::open_device(glow::parse_device("opencl"));
    const Settings& settings = cases[GetParam()].settings;
    if (opencl->info().is_gpu && !settings.empty() && settings[0].second == "coverage")
      GTEST_SKIP() << "it passes a kernel views that partly overlap, which crashes NVIDIA's OpenCL";
  }

  const glow::Device* opencl = nullptr;
};

// The library takes only CUDA's memory, but the renderer's way with it is the same on any GPU.
TEST_P(OnOpenCl, PixelsOnTheDeviceGiveWhatTheCpuDoes) {
  const Case& job = cases[GetParam()];
  glow::RenderContext context(2);
  const Buffer beauty(job.beauty_image(), job.type, Layout::planar);
  const Buffer mask(job.mask_image(), job.type, Layout::planar);
  const glow::Pixels output = upload(beauty, job.type, *opencl);
  glow::MemoryRenderer(job.look(), context)
      .render({.beauty = upload(beauty, job.type, *opencl),
               .mask = job.mask.empty() ? std::nullopt : std::optional(upload(mask, job.type, *opencl)),
               .output = output});
  download(output, beauty);
  EXPECT_LE(largest_difference(beauty.image(), on_the_cpu(job)), job.tolerance())
      << job.type << " " << job.beauty;
}

TEST_P(OnOpenCl, PaddingIsMeasuredAndDrawnAsOnTheCpu) {
  const Case& job = cases[GetParam()];
  glow::RenderContext context(2);
  const auto render = [&](const glow::Device& device) {
    const auto padded = [&](const std::string& pad) {
      Case own = job;
      own.settings.emplace_back("pad", pad);
      return own.look();
    };
    const Buffer beauty(job.beauty_image(), job.type, Layout::planar);
    const Buffer mask(job.mask_image(), job.type, Layout::planar);
    glow::MemoryJob pixels{
        .beauty = upload(beauty, job.type, device),
        .mask = job.mask.empty() ? std::nullopt : std::optional(upload(mask, job.type, device))};
    // OpenCL takes the output's rows only at multiples of its alignment.
    const glow::MemoryRenderer renderer(padded("64"), context);
    const glow::Box size = renderer.output_size(pixels);
    const int measured = glow::MemoryRenderer(padded("auto"), context).output_size(pixels).width();
    const Buffer output(Image(size.width(), size.height(), job.beauty), job.type, Layout::planar);
    pixels.output = upload(output, job.type, device);
    renderer.render(pixels);
    download(pixels.output, output);
    return std::pair(measured, output.image());
  };
  const auto [needed, expected] = render(glow::cpu_device());
  const auto [measured, got] = render(*opencl);
  EXPECT_EQ(measured, needed);
  // On average, because straight colour is only as exact as its alpha is large.
  EXPECT_LE(mean_error(got, expected), 0.002);
}

/// Its images lie one below the other in each channel of `buffer`.
glow::Pixels batch_of(const Buffer& buffer, const std::string& type, int images, const glow::Device& device) {
  glow::Pixels pixels = upload(buffer, type, device);
  pixels.box.y.end /= images;
  pixels.images = images;
  pixels.image_stride = pixels.row_stride * pixels.box.height();
  return pixels;
}

TEST_P(OnOpenCl, ABatchGivesWhatItDoesOnTheCpu) {
  const Case& job = cases[GetParam()];
  glow::RenderContext context(2);
  const glow::MemoryRenderer renderer(job.look(), context);
  const auto render = [&](const glow::Device& device) {
    const Buffer beauty(job.beauty_image(), job.type, Layout::planar);
    const Buffer mask(job.mask_image(), job.type, Layout::planar);
    const glow::Pixels pixels = batch_of(beauty, job.type, 3, device);
    renderer.render(
        {.beauty = pixels,
         .mask = job.mask.empty() ? std::nullopt : std::optional(batch_of(mask, job.type, 3, device)),
         .output = pixels});
    download(pixels, beauty);
    return beauty.image();
  };
  const Image expected = render(glow::cpu_device());
  EXPECT_GT(largest_difference(expected, job.beauty_image()), 0.02);
  EXPECT_LE(largest_difference(render(*opencl), expected), job.tolerance());
}

INSTANTIATE_TEST_SUITE_P(, OnOpenCl, testing::Range<size_t>(0, cases.size()));

/// As a caller uses CUDA: in the primary context, on a stream that waits for no other.
class OnCuda : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    require_device("cuda");
    if (IsSkipped() || HasFailure()) return;
    cuda.emplace("libcuda.so.1");
    void* context = nullptr;
    call("cuInit", 0U);
    call("cuDevicePrimaryCtxRetain", &context, 0);
    call("cuCtxSetCurrent", context);
    call("cuStreamCreate", &stream, 1U);
  }

  void call(const char* function, auto... arguments) const {
    ASSERT_EQ(cuda->call(function, arguments...), 0) << function;
  }

  uint8_t* allocate(size_t bytes) const {
    uint8_t* memory = nullptr;
    call("cuMemAlloc_v2", &memory, bytes);
    return memory;
  }

  /// The view of a copy, which the stream makes only after much other work.
  glow::ImageView upload_late(const Buffer& buffer) {
    constexpr size_t ballast = size_t{1} << 30;
    const size_t size = buffer.bytes.size();
    uint8_t* early = allocate(size);
    uint8_t* late = allocate(size);
    if (!busywork) busywork = allocate(ballast);
    call("cuMemcpyHtoD_v2", early, buffer.bytes.data(), size);
    call("cuMemsetD8_v2", late, uint8_t{0}, size);
    call("cuStreamSynchronize", nullptr);
    for (int i = 0; i < 20; ++i) call("cuMemsetD8Async", busywork, uint8_t{0}, ballast, stream);
    call("cuMemcpyDtoDAsync_v2", late, early, size, stream);
    glow::ImageView view = buffer.view;
    view.pixels = late + size / 2;
    view.memory = glow::MemoryKind::cuda;
    return view;
  }

  void download(const glow::ImageView& view, Buffer& buffer) const {
    call("cuMemcpyDtoHAsync_v2", buffer.bytes.data(),
         static_cast<uint8_t*>(view.pixels) - buffer.bytes.size() / 2, buffer.bytes.size(), stream);
    call("cuStreamSynchronize", stream);
  }

  void check(const glow::Glow& glower, const Case& job, Layout layout, bool in_place) {
    Buffer beauty(job.beauty_image(), job.type, layout);
    const auto mask = job.mask.empty()
                          ? std::nullopt
                          : std::optional(upload_late(Buffer(job.mask_image(), job.type, layout)));
    const auto other = upload_late(Buffer(flat(128, 72, 0.5, job.beauty), job.type, layout));
    const auto input = upload_late(beauty);
    glower.apply_into(in_place ? input : other, input, mask, std::nullopt, stream);
    download(in_place ? input : other, beauty);
    EXPECT_LE(largest_difference(beauty.image(), on_the_cpu(job)), job.tolerance())
        << job.type << " " << job.beauty << " in layout " << static_cast<int>(layout);
    EXPECT_TRUE(beauty.has_clean_gaps());
  }

  std::optional<glow::SharedLibrary> cuda;
  void* stream = nullptr;
  uint8_t* busywork = nullptr;
};

TEST_F(OnCuda, ViewsOfAnyLayoutAreOrderedOnABusyStream) {
  for (const Case& job : cases) {
    const glow::Glow glower({.settings = job.settings});
    for (const Layout layout : all_layouts) {
      if (layout == Layout::unaligned) continue;
      check(glower, job, layout, false);
      check(glower, job, layout, true);
    }
  }
}

TEST_F(OnCuda, AViewThatIsNotWhatItSaysIsRefused) {
  const Buffer host(noise(8, 8), "float");
  glow::ImageView mislabelled = host.view;
  mislabelled.memory = glow::MemoryKind::cuda;
  const glow::Glow glower;
  EXPECT_THROW(glower.apply(mislabelled), std::runtime_error);
  EXPECT_THROW(glower.apply(upload_late(host), host.view), std::runtime_error);
  EXPECT_THROW(glower.apply(upload_late(Buffer(noise(8, 8), "float", Layout::unaligned))),
               std::runtime_error);
  EXPECT_NO_THROW(glower.apply(upload_late(host)));
}

}  // namespace
}  // namespace test::gpu_memory_test
