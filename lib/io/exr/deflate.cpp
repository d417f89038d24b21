#include "io/exr/deflate.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <vector>

#include "image/plane.h"

namespace glow::exr {
namespace {

/// Below this a second table of codes costs more than it saves.
constexpr size_t smallest_to_halve = 8192;

/// Appends deflate blocks that each end on a byte. Once something has not fitted, size() is 0.
class Stream {
 public:
  explicit Stream(std::span<uint8_t> output) : room_(output), capacity_(output.size()) {}

  size_t size() const { return fits_ ? capacity_ - room_.size() : 0; }

  void append(std::span<const uint8_t> bytes) {
    fits_ = fits_ && bytes.size() <= room_.size();
    if (!fits_) return;
    std::memcpy(room_.data(), bytes.data(), bytes.size());
    room_ = room_.subspan(bytes.size());
  }

  void store(std::span<const uint8_t> bytes) {
    while (!bytes.empty()) {
      const auto block = bytes.first(std::min<size_t>(bytes.size(), UINT16_MAX));
      const auto low = static_cast<uint8_t>(block.size());
      const auto high = static_cast<uint8_t>(block.size() >> 8);
      append(std::array<uint8_t, 5>{0, low, high, static_cast<uint8_t>(~low), static_cast<uint8_t>(~high)});
      append(block);
      bytes = bytes.subspan(block.size());
    }
  }

  /// Level 0 uses deflate's fixed codes, and level 1 makes its own.
  void compress(std::span<uint8_t> bytes, int level, bool is_last) {
    isal_zstream stream;
    isal_deflate_init(&stream);
    if (level == 0) isal_deflate_set_hufftables(&stream, nullptr, IGZIP_HUFFTABLE_STATIC);
    stream.level = level;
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

 private:
  std::span<uint8_t> room_;
  size_t capacity_;
  bool fits_ = true;
  std::shared_ptr<std::byte> workspace_ = allocate(ISAL_DEF_LVL1_DEFAULT);
};

enum class Texture { flat, noise, other };

Texture texture_of(std::span<const uint8_t> run) {
  // Of random bytes, an eighth are this near a difference of 0.
  uint32_t near = 0;
  uint8_t moves = 0;
  for (const uint8_t byte : run.subspan(1)) {
    near += static_cast<uint8_t>(byte - 112) < 32 ? 1 : 0;
    moves |= byte ^ 128;
  }
  if (moves == 0) return Texture::flat;
  return near < run.size() / 4 ? Texture::noise : Texture::other;
}

/// In a noisy render the low bytes of colour cannot be compressed at all, and those of alpha are constant.
/// Seeing that takes a small part of the time that trying does. False if that is not all there is.
bool skim_noise(std::span<uint8_t> half, std::span<const size_t> runs, Stream& stream) {
  constexpr size_t shortest_run = 256;
  std::vector<std::pair<Texture, std::span<uint8_t>>> pieces;
  for (const size_t size : runs) {
    const Texture texture = size < shortest_run ? Texture::other : texture_of(half.first(size));
    if (texture == Texture::other) return false;
    if (pieces.empty() || pieces.back().first != texture) pieces.emplace_back(texture, half.first(0));
    pieces.back().second = {pieces.back().second.data(), pieces.back().second.size() + size};
    half = half.subspan(size);
  }
  if (pieces.size() == 1 && pieces[0].first == Texture::flat) return false;
  for (const auto& [texture, bytes] : pieces)
    texture == Texture::noise ? stream.store(bytes) : stream.compress(bytes, 0, false);
  return true;
}

/// Equal channels, as in a grey picture, compress well together, but ISA-L skips too fast through noise to
/// find that out.
bool has_twins(std::span<const uint8_t> half, std::span<const size_t> runs) {
  size_t at = 0;
  for (size_t i = 0; i + 1 < std::min<size_t>(runs.size(), 64); at += runs[i++]) {
    const auto run = half.subspan(at, runs[i]);
    if (runs[i + 1] == run.size() &&
        std::ranges::equal(run.subspan(1), half.subspan(at + run.size() + 1, run.size() - 1)) &&
        texture_of(run) == Texture::noise) {
      return true;
    }
  }
  return false;
}

}  // namespace

size_t deflate(std::span<uint8_t> input, std::span<const size_t> runs, std::span<uint8_t> output) {
  // The halves hold the low and the high bytes of samples, which want quite different codes.
  const auto low = input.first(input.size() < smallest_to_halve ? 0 : input.size() / 2);
  if (!low.empty() && has_twins(low, runs)) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!deflater) throw std::bad_alloc();
    return libdeflate_zlib_compress(deflater.get(), input.data(), input.size(), output.data(), output.size());
  }
  Stream stream(output);
  stream.append(std::array<uint8_t, 2>{0x78, 0x01});
  if (!low.empty() && !skim_noise(low, runs, stream)) stream.compress(low, 1, false);
  stream.compress(input.subspan(low.size()), 1, true);
  stream.append(std::bit_cast<std::array<uint8_t, 4>>(
      __builtin_bswap32(libdeflate_adler32(1, input.data(), input.size()))));
  return stream.size();
}

bool inflate(std::span<const uint8_t> input, std::span<uint8_t> output) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), input.data(), input.size(), output.data(), output.size(),
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace glow::exr
