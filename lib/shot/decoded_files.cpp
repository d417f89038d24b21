#include "shot/decoded_files.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "base/os/machine.h"
#include "render/steps.h"

namespace glow {

/// Each channel is one plane, which is filled in as its rows are asked for.
class DecodedFiles::File final : public ReaderView {
 public:
  explicit File(std::shared_ptr<const Reader> inner) : ReaderView(std::move(inner)) {
    for (const Part& part : parts_) {
      const std::vector<Range> rows = cut(part.data.y, round_up(strip_rows, part.block_rows));
      for (size_t i = 0; Block& block : blocks_.emplace_back(rows.size())) block.rows = rows[i++];
    }
  }

  uint64_t bytes() const { return bytes_; }

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override {
    std::vector<Plane> planes;
    for (const size_t channel : channels) planes.push_back(plane_of(part, channel));
    for (Block& block : blocks_[part]) {
      if (!overlap(block.rows, rows).empty()) fill(block, part, channels);
    }
    for (Plane& plane : planes) plane = plane.cropped({plane.box().x, rows});
    return planes;
  }

 private:
  struct Block {
    Range rows;
    std::mutex mutex;
    std::vector<bool> is_decoded;
  };

  const Plane& plane_of(size_t part, size_t channel) const {
    const std::scoped_lock lock(mutex_);
    const auto known = planes_.find({part, channel});
    if (known != planes_.end()) return known->second;
    const SampleType type = parts_[part].channels[channel].type;
    const uint64_t size = size_of(type) * parts_[part].data.area();
    require_memory(path(), size);
    bytes_ += size;
    return planes_[{part, channel}] = Plane(type, parts_[part].data);
  }

  void fill(Block& block, size_t part, std::span<const size_t> channels) const {
    const std::scoped_lock lock(block.mutex);
    block.is_decoded.resize(parts_[part].channels.size());
    std::vector<size_t> missing;
    for (const size_t channel : channels) {
      if (!block.is_decoded[channel]) missing.push_back(channel);
    }
    if (missing.empty()) return;
    const std::vector<Plane> decoded = inner_->read(part, missing, block.rows);
    for (size_t i = 0; i < missing.size(); ++i) {
      plane_of(part, missing[i]).paste(decoded[i]);
      block.is_decoded[missing[i]] = true;
    }
  }

  /// By part.
  mutable std::vector<std::vector<Block>> blocks_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<size_t, size_t>, Plane> planes_;
  mutable std::atomic<uint64_t> bytes_ = 0;
};

std::shared_ptr<const Reader> DecodedFiles::get(const std::string& key, const Opener& open) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(files_, key, &Entry::key);
  if (known == files_.end()) {
    // Apart, because GCC can destroy a half-made aggregate wrongly when one of its members throws.
    const auto file = std::make_shared<File>(open());
    files_.push_front({key, file});
  } else {
    files_.splice(files_.begin(), files_, known);
  }
  files_.front().is_in_use = true;
  return files_.front().file;
}

void DecodedFiles::trim(uint64_t bytes) {
  // Each holds a file open.
  constexpr size_t most_files = 200;
  const std::scoped_lock lock(mutex_);
  uint64_t total = 0;
  size_t count = 0;
  files_.remove_if([&](Entry& entry) {
    if (std::exchange(entry.is_in_use, false)) return false;
    total += entry.file->bytes() + entry.file->memory_needed();
    return total > bytes || ++count > most_files;
  });
}

}  // namespace glow
