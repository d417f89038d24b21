#include "io/exr/deflate.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <vector>

#include "io/deflate_stream.h"

namespace glow::exr {
namespace {

/// Below this a second table of codes costs more than it saves.
constexpr size_t smallest_to_halve = 8192;

using Effort = DeflateStream::Effort;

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
bool skim_noise(std::span<uint8_t> half, std::span<const size_t> runs, DeflateStream& stream) {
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
    texture == Texture::noise ? stream.store(bytes) : stream.compress(bytes, Effort::fixed_codes, false);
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
  DeflateStream stream(output);
  stream.append(std::array<uint8_t, 2>{0x78, 0x01});
  if (!low.empty() && !skim_noise(low, runs, stream)) stream.compress(low, Effort::repeats, false);
  stream.compress(input.subspan(low.size()), Effort::repeats, true);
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
