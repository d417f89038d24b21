#include "io/png/inflater.h"

#include <isa-l/igzip_lib.h>
#include <zlib-ng.h>

#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"

namespace glow::png {

void fail_damaged(const std::string& path, std::string_view cause) {
  fail("{}: the PNG file is incomplete or damaged: {}", path, cause);
}

Inflater::Inflater(const InputStream& file, const std::string& path, uint64_t start)
    : file_(file), path_(path), state_(std::make_unique<inflate_state>()), offset_(start) {
  isal_inflate_init(state_.get());
  state_->crc_flag = ISAL_ZLIB;
}

Inflater::~Inflater() = default;

void Inflater::load_more() {
  constexpr size_t piece = 64 << 10;
  if (left_ == 0) {
    const std::string head = file_.read(offset_, 8);
    if (!head.ends_with("IDAT")) fail_damaged(path_, "it ends before its pixels do");
    left_ = number_at(head, 0, 4);
    checksum_ = zng_crc32_z(0, as_octets("IDAT"), 4);
    offset_ += head.size();
  }
  const size_t size = std::min(left_, piece);
  input_ = file_.read(offset_, size + 4);
  if (input_.size() < size + 4) fail_damaged(path_, "it ends before its pixels do");
  checksum_ = zng_crc32_z(checksum_, as_octets(input_), size);
  left_ -= size;
  offset_ += left_ == 0 ? size + 4 : size;
  if (left_ == 0 && checksum_ != number_at(input_, size, 4))
    fail_damaged(path_, "its pixels do not match their checksum");
  state_->next_in = reinterpret_cast<uint8_t*>(input_.data());
  state_->avail_in = size;
}

void Inflater::next(std::string& chunk) {
  constexpr size_t largest_block = 65'535;
  if (state_->block_state == ISAL_BLOCK_FINISH) fail_damaged(path_, "it ends before its pixels do");
  const std::string stream_head = std::exchange(has_started_, true) ? "" : "\x78\x01";
  const size_t head_size = 8 + stream_head.size() + 5;
  chunk.resize(head_size + largest_block);
  state_->next_out = reinterpret_cast<uint8_t*>(&chunk[head_size]);
  state_->avail_out = largest_block;
  while (true) {
    if (isal_inflate(state_.get()) != ISAL_DECOMP_OK)
      fail_damaged(path_, "its pixels cannot be decompressed");
    if (state_->avail_out == 0 || state_->block_state == ISAL_BLOCK_FINISH) break;
    load_more();
  }

  const size_t size = largest_block - state_->avail_out;
  const bool is_last = state_->block_state == ISAL_BLOCK_FINISH;
  chunk.resize(head_size + size);
  if (is_last) chunk += bytes_of(state_->crc, 4);
  const std::string block_head = bytes_of(is_last, 1) + bytes_of(size | ~size << 16, 4, std::endian::little);
  chunk.replace(0, head_size, bytes_of(chunk.size() - 8, 4) + "IDAT" + stream_head + block_head);
  chunk += bytes_of(0, 4);
}

}  // namespace glow::png
