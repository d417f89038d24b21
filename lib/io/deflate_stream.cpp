#include "io/deflate_stream.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "image/plane.h"

namespace glow {

DeflateStream::DeflateStream(std::span<uint8_t> output)
    : room_(output), capacity_(output.size()), workspace_(allocate(ISAL_DEF_LVL1_DEFAULT)) {}

void DeflateStream::append(std::span<const uint8_t> bytes) {
  fits_ = fits_ && bytes.size() <= room_.size();
  if (!fits_) return;
  std::memcpy(room_.data(), bytes.data(), bytes.size());
  room_ = room_.subspan(bytes.size());
}

void DeflateStream::store(std::span<const uint8_t> bytes) {
  while (!bytes.empty()) {
    const auto block = bytes.first(std::min<size_t>(bytes.size(), UINT16_MAX));
    const auto low = static_cast<uint8_t>(block.size());
    const auto high = static_cast<uint8_t>(block.size() >> 8);
    append(std::array<uint8_t, 5>{0, low, high, static_cast<uint8_t>(~low), static_cast<uint8_t>(~high)});
    append(block);
    bytes = bytes.subspan(block.size());
  }
}

void DeflateStream::compress(std::span<uint8_t> bytes, Effort effort, bool is_last) {
  isal_zstream stream;
  isal_deflate_init(&stream);
  if (effort == Effort::fixed_codes) isal_deflate_set_hufftables(&stream, nullptr, IGZIP_HUFFTABLE_STATIC);
  stream.level = effort == Effort::fixed_codes ? 0 : 1;
  stream.hist_bits = effort == Effort::runs ? 1 : 0;
  stream.level_buf = reinterpret_cast<uint8_t*>(workspace_.get());
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.flush = is_last ? NO_FLUSH : FULL_FLUSH;
  stream.end_of_stream = is_last;
  // With no history ISA-L 2.32 hashes the address of `stream`, and its output varies from run to run.
  store(bytes.first(1));
  isal_deflate_set_dict(&stream, bytes.data(), 1);
  stream.next_in = bytes.data() + 1;
  stream.avail_in = bytes.size() - 1;
  stream.next_out = room_.data();
  stream.avail_out = room_.size();
  fits_ = fits_ && isal_deflate(&stream) == COMP_OK && stream.avail_in == 0 && stream.avail_out > 0 &&
          stream.internal_state.state == (is_last ? ZSTATE_END : ZSTATE_NEW_HDR);
  if (fits_) room_ = room_.subspan(stream.total_out);
}

}  // namespace glow
