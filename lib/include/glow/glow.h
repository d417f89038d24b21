#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace glow {

enum class PixelType { half, float32 };

/// An image in the caller's memory, in linear light: Y, Y A, R G B or R G B A, with colour premultiplied.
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
};

struct Options {
  /// A built-in look, a look file or an earlier output.
  std::string look = "default";
  /// On top of the look, as the command line spells them: {{"strength", "1"}, {"size", "40px"}}.
  std::vector<std::pair<std::string, std::string>> settings;
  /// cpu, cuda[:N], opencl[:N] or auto.
  std::string device = "cpu";
  /// 0 for as many as there are cores.
  int threads = 0;
};

/// Applies one look, any number of times and from any number of threads. Keep it across frames: it holds the
/// threads, the device and a kernel's spectrum.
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
  std::vector<std::string> apply(const ImageView& beauty, const std::optional<ImageView>& mask = std::nullopt,
                                 std::optional<int> frame = std::nullopt) const;

  /// As `glowtool BEAUTY MASK -o OUTPUT`. `mask` may be empty.
  std::vector<std::string> apply_to_files(const std::string& beauty, const std::string& mask,
                                          const std::string& output,
                                          std::optional<int> frame = std::nullopt) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace glow
