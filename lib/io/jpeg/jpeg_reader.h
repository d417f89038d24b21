#pragma once

#include <array>

#include "io/jpeg/markers.h"
#include "io/row_reader.h"

namespace glow {

class JpegReader final : public RowReader {
 public:
  /// How finely one of Y, Cb and Cr is stored.
  struct Component {
    std::array<unsigned, 64> steps;
    int samples_across;
    int samples_down;
  };

  /// Refuses a file that was cut short.
  explicit JpegReader(const std::string& path);

  uint64_t memory_needed() const override {
    return RowReader::memory_needed() + file_.size() + coefficient_bytes_;
  }

  const jpeg::Layout& layout() const { return layout_; }
  /// What follows the image, such as an HDR gain map.
  std::string_view trailer() const { return std::string_view(file_).substr(layout_.end); }
  /// Three for Y, Cb and Cr. For any other kind of pixel, only the first.
  const std::vector<Component>& components() const { return components_; }

 private:
  std::unique_ptr<Decoder> start() const override;

  std::string file_;
  jpeg::Layout layout_;
  std::vector<Component> components_;
  uint64_t coefficient_bytes_ = 0;
};

}  // namespace glow
