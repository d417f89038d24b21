#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace glow {

/// Floats are linear light with the colour premultiplied, as in an EXR file. Integers are sRGB with straight
/// alpha, as in a PNG.
enum class PixelType { half, float32, uint8, uint16 };

enum class MemoryKind { host, cuda };

/// An image in the caller's memory: Y, Y A, R G B or R G B A.
struct ImageView {
  /// The first channel of the top left pixel.
  void* pixels = nullptr;
  PixelType type = PixelType::float32;
  int width = 0;
  int height = 0;
  int channels = 4;
  /// In bytes, and may be negative. Where one is 0 the samples are taken to be interleaved and packed.
  std::ptrdiff_t pixel_stride = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t channel_stride = 0;
  /// CUDA memory must belong to its card's primary context, as that of cudaMalloc() does.
  MemoryKind memory = MemoryKind::host;
};

/// What may come with a beauty. Each has its size.
struct Passes {
  std::optional<ImageView> mask;
  /// For "depth-range" and "perspective". Its first channel is the distance.
  std::optional<ImageView> depth;
  /// Holds the glow back, as --protect does: by its alpha if that hides anything, and else by its grey.
  std::optional<ImageView> holdout;
};

struct Size {
  int width = 0;
  int height = 0;
};

struct Options {
  /// A built-in look, a look file or an earlier output.
  std::string look = "default";
  /// On top of the look, as the command line spells them: {{"strength", "1"}, {"size", "40px"}}.
  /// {"look", "star"} starts another glow. "view", "exposure", "display" and "view-look" are for outputs of
  /// integers.
  std::vector<std::pair<std::string, std::string>> settings;
  /// cpu, cuda[:N], opencl[:N] or auto. Images in CUDA memory are worked on by their own card instead.
  std::string device = "cpu";
  /// 0 for as many as there are cores.
  int threads = 0;
};

/// Applies one look, any number of times and from any number of threads. Keep it across frames: it holds the
/// threads, the device, the last few plans and a kernel's spectrum.
///
/// Failures throw std::runtime_error, with a message that is fit for a user. `frame` is needed for an
/// animated look. What is returned is the warnings.
class [[gnu::visibility("default")]] Glow {
 public:
  explicit Glow(const Options& options = {});
  ~Glow();
  Glow(Glow&&) noexcept;
  Glow& operator=(Glow&&) noexcept;

  /// Adds the glow to `beauty`'s colour, in place. A grey beauty gets the glow's green.
  ///
  /// With images in CUDA memory the work is ordered on `cuda_stream`, a cudaStream_t, and may not be finished
  /// when the call returns.
  std::vector<std::string> apply(const ImageView& beauty, const std::optional<ImageView>& mask = std::nullopt,
                                 std::optional<int> frame = std::nullopt, void* cuda_stream = nullptr) const;

  /// The same, but writes the result to `output`, which has the size of output_size() and any type, layout
  /// and channels. The inputs are left as they are, unless it overlaps them.
  std::vector<std::string> apply_into(const ImageView& output, const ImageView& beauty,
                                      const std::optional<ImageView>& mask = std::nullopt,
                                      std::optional<int> frame = std::nullopt,
                                      void* cuda_stream = nullptr) const;

  /// The same, with more passes than a mask.
  std::vector<std::string> apply_with(const ImageView& output, const ImageView& beauty, const Passes& passes,
                                      std::optional<int> frame = std::nullopt,
                                      void* cuda_stream = nullptr) const;

  /// The beauty's size, with its padding. For {"pad", "auto"} this renders the glow to measure it, and
  /// apply_into() then takes any padding that the output has room for.
  Size output_size(const ImageView& beauty, const Passes& passes = {},
                   std::optional<int> frame = std::nullopt, void* cuda_stream = nullptr) const;

  /// As `glowtool BEAUTY MASK -o OUTPUT`. `mask` may be empty.
  std::vector<std::string> apply_to_files(const std::string& beauty, const std::string& mask,
                                          const std::string& output,
                                          std::optional<int> frame = std::nullopt) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glow
