#include "io/row_reader.h"

#include <algorithm>
#include <utility>

#include "base/machine.h"

namespace glow {

void RowReader::expect_passes() const {
  // Enough for UHD in RGB.
  room_ = uint64_t{25} << 20;
}

uint64_t RowReader::memory_needed() const {
  const uint64_t whole = Interleaved::bytes_for(parts_[0]);
  return std::min(whole, whole / parts_[0].data.height() * rows_at_once_ * room_in_blocks());
}

size_t RowReader::room_in_blocks() const {
  constexpr size_t fewest = 8;
  const Part& part = parts_[0];
  return std::max(fewest, room_ / (Interleaved::bytes_for(part) / part.data.height() * rows_at_once_));
}

std::optional<Interleaved> RowReader::kept(int index) const {
  const std::scoped_lock lock(blocks_mutex_);
  const auto found = blocks_.find(index);
  return found == blocks_.end() ? std::nullopt : std::optional(found->second);
}

void RowReader::decode_next() const {
  if (error_) std::rethrow_exception(error_);
  const Range all = parts_[0].data.y;
  try {
    if (next_ == 0) {
      require_memory(path(), memory_needed());
      decoder_ = start();
    }
    const Interleaved rows(parts_[0], overlap(all, Range{0, rows_at_once_}.moved(next_ * rows_at_once_)));
    decoder_->decode(rows);
    if (rows.box().y.end == all.end) decoder_.reset();
    const std::scoped_lock lock(blocks_mutex_);
    if (blocks_.size() >= room_in_blocks()) blocks_.erase(blocks_.begin());
    blocks_[next_++] = rows;
  } catch (...) {
    error_ = std::current_exception();
    throw;
  }
}

Interleaved RowReader::block(int index) const {
  if (const auto found = kept(index)) return *found;
  const std::scoped_lock lock(decoder_mutex_);
  if (index < next_ && !kept(index)) {
    // A frame takes up to three passes. More starts mean that threads are further apart than there is room
    // for.
    if (++starts_ > 2) room_ = 2 * memory_needed();
    next_ = 0;
    const std::scoped_lock blocks_lock(blocks_mutex_);
    blocks_.clear();
  }
  while (next_ <= index) decode_next();
  return *kept(index);
}

void RowReader::read_ahead(const std::function<bool()>& is_time) const {
  while (!is_time()) {
    const std::scoped_lock lock(decoder_mutex_);
    if (next_ * rows_at_once_ >= parts_[0].data.height() || std::cmp_greater_equal(next_, room_in_blocks()))
      return;
    decode_next();
  }
}

std::vector<Plane> RowReader::read(size_t /*part*/, std::span<const size_t> channels, Range rows) const {
  rows = overlap(rows, parts_[0].data.y);
  std::vector<Interleaved> blocks;
  for (int index = rows.begin / rows_at_once_; !rows.empty() && index * rows_at_once_ < rows.end; ++index)
    blocks.push_back(block(index));
  return planes_from(blocks, parts_[0], channels, rows);
}

}  // namespace glow
