#include "io/row_reader.h"

#include <algorithm>
#include <utility>

#include "base/os/machine.h"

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

void RowReader::advance(std::unique_lock<std::mutex>& lock) const {
  if (error_) std::rethrow_exception(error_);
  if (std::exchange(is_decoding_, true)) return advanced_.wait(lock);
  const Range all = parts_[0].data.y;
  const Range rows = overlap(all, Range{0, rows_at_once_}.moved(next_ * rows_at_once_));
  if (blocks_.size() >= room_in_blocks()) blocks_.erase(blocks_.begin());
  try {
    lock.unlock();
    if (rows.begin == 0) {
      require_memory(path(), memory_needed());
      decoder_ = start();
    }
    const Interleaved decoded(parts_[0], rows);
    decoder_->decode(decoded);
    if (rows.end == all.end) decoder_.reset();
    lock.lock();
    blocks_[next_++] = decoded;
  } catch (...) {
    if (!lock) lock.lock();
    error_ = std::current_exception();
  }
  is_decoding_ = false;
  advanced_.notify_all();
}

Interleaved RowReader::block(int index) const {
  std::unique_lock lock(mutex_);
  while (!blocks_.contains(index)) {
    if (index < next_ && !is_decoding_) {
      // A frame takes up to three passes. More starts mean that threads are further apart than there is room
      // for.
      if (++starts_ > 2) room_ = 2 * memory_needed();
      next_ = 0;
      blocks_.clear();
    }
    advance(lock);
  }
  return blocks_[index];
}

void RowReader::read_ahead(const std::function<bool()>& is_time) const {
  std::unique_lock lock(mutex_);
  while (!is_time() && next_ * rows_at_once_ < parts_[0].data.height() &&
         std::cmp_less(next_, room_in_blocks()))
    advance(lock);
}

std::vector<Plane> RowReader::read(size_t /*part*/, std::span<const size_t> channels, Range rows) const {
  rows = overlap(rows, parts_[0].data.y);
  std::vector<Interleaved> blocks;
  for (int index = rows.begin / rows_at_once_; !rows.empty() && index * rows_at_once_ < rows.end; ++index)
    blocks.push_back(block(index));
  return planes_from(blocks, parts_[0], channels, rows);
}

}  // namespace glow
