#pragma once

#include "io/files.h"
#include "io/png/chunks.h"
#include "io/row_reader.h"

namespace glow {

/// Palettes and samples of fewer than eight bits are expanded, and a transparent colour becomes alpha.
class PngReader final : public RowReader {
 public:
  /// Refuses a file that was cut short.
  explicit PngReader(const std::string& path);

  /// All but the pixels of every frame, in file order.
  const std::vector<png::Chunk>& chunks() const { return chunks_; }

 private:
  void list_chunks();
  std::unique_ptr<Decoder> start() const override;

  InputStream file_;
  std::vector<png::Chunk> chunks_;
  uint64_t pixels_start_ = 0;
};

}  // namespace glow
