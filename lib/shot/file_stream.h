#pragma once

#include <mutex>

#include "io/reader.h"
#include "render/band.h"

namespace glow {

/// One part of a file, lined up with the beauty.
class FileStream final : public Stream {
 public:
  /// Refuses a part whose display window is not the size of `display`, unless `fit` lets it be stretched.
  FileStream(const Reader& reader, size_t part, const Box& display, Fit fit);

  const Part& part() const { return reader_.parts()[index_]; }
  /// Of all the wanted channels.
  uint64_t row_bytes() const;

  /// Channels are decoded together, so all must be asked for before the first read.
  void want(size_t channel) { wanted_.insert(channel); }
  /// Keeps up to `bytes` of what it decodes from now on, for a later pass.
  void keep(uint64_t bytes);
  std::vector<Range> kept_blocks() const;
  void stop_keeping() { keeping_ = false; }

  std::map<size_t, Plane> read(Range rows, size_t channel) const override;

 private:
  using Planes = std::map<size_t, Plane>;

  struct Block {
    Range rows;
    std::mutex mutex;
    Planes planes;
  };

  Planes decode(Range rows) const;
  Planes recall(Block& block, Range rows) const;

  const Reader& reader_;
  size_t index_;

  std::set<size_t> wanted_;
  bool keeping_ = false;
  mutable std::vector<Block> blocks_;
};

}  // namespace glow
