#include "io/exr/zip.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <new>

// Before it is deflated, a chunk's even bytes are put in front of its odd ones, and each byte becomes
// its difference from the one before, plus 128.
namespace glow::exr {
namespace {

constexpr uint8_t bias = 128;
/// Below this a second table of codes costs more than it saves.
constexpr size_t smallest_to_halve = 8192;

size_t raw_size(std::span<const Plane> planes, const Box& box) {
  size_t pixel = 0;
  for (const Plane& plane : planes) pixel += size_of(plane.type());
  return pixel * box.area();
}

/// Calls visit(offset in the raw chunk, samples) for each row of each plane that is not empty.
template <class Visitor>
void for_each_run(std::span<const Plane> planes, const Box& box, const Visitor& visit) {
  size_t offset = 0;
  for (int y = box.y.begin; y < box.y.end; ++y) {
    for (const Plane& plane : planes) {
      const size_t size = size_of(plane.type());
      if (!plane.empty()) {
        visit(offset,
              plane.row<uint8_t>(y).subspan((box.x.begin - plane.box().x.begin) * size, box.width() * size));
      }
      offset += box.width() * size;
    }
  }
}

void split_differences(const uint8_t* __restrict run, size_t pairs, uint8_t* __restrict even,
                       uint8_t* __restrict odd) {
  for (size_t i = 1; i < pairs; ++i) {
    even[i] = run[2 * i] - run[2 * i - 2] + bias;
    odd[i] = run[2 * i + 1] - run[2 * i - 1] + bias;
  }
}

void predict(std::span<const Plane> planes, const Box& box, std::span<uint8_t> predicted) {
  uint8_t* even = predicted.data();
  uint8_t* odd = even + predicted.size() / 2;
  uint8_t last_even = bias;
  uint8_t last_odd = 0;
  for_each_run(planes, box, [&](size_t offset, std::span<const uint8_t> run) {
    even[offset / 2] = run[0] - last_even + bias;
    odd[offset / 2] = run[1] - last_odd + bias;
    split_differences(run.data(), run.size() / 2, even + offset / 2, odd + offset / 2);
    last_even = run[run.size() - 2];
    last_odd = run.back();
  });
  odd[0] -= last_even;
}

/// Undoes the differences, by a prefix sum within each vector and a carry between them.
void accumulate(std::span<uint8_t> bytes) {
  using Vector = uint8_t __attribute__((vector_size(16)));
  constexpr Vector zero{};
  Vector carry = zero + bias;
  size_t at = 0;
  for (; at + sizeof(Vector) <= bytes.size(); at += sizeof(Vector)) {
    Vector v;
    std::memcpy(&v, &bytes[at], sizeof v);
    v -= bias;
    v += __builtin_shufflevector(v, zero, 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
    v += __builtin_shufflevector(v, zero, 16, 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13);
    v += __builtin_shufflevector(v, zero, 16, 16, 16, 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    v += __builtin_shufflevector(v, zero, 16, 16, 16, 16, 16, 16, 16, 16, 0, 1, 2, 3, 4, 5, 6, 7);
    const Vector sums = v + carry;
    std::memcpy(&bytes[at], &sums, sizeof sums);
    carry += __builtin_shufflevector(v, v, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15);
  }
  for (uint8_t last = carry[0]; at < bytes.size(); ++at) last = bytes[at] += last - bias;
}

void interleave(const uint8_t* __restrict even, const uint8_t* __restrict odd, size_t pairs,
                uint8_t* __restrict run) {
  for (size_t i = 0; i < pairs; ++i) {
    run[2 * i] = even[i];
    run[2 * i + 1] = odd[i];
  }
}

std::span<uint8_t> octets(const Bytes& bytes) {
  return {reinterpret_cast<uint8_t*>(bytes.data.get()), bytes.size};
}

/// The size of the deflate blocks, which end on a byte, or 0 if they do not fit.
size_t deflate_blocks(std::span<uint8_t> input, std::span<uint8_t> output, bool is_last) {
  const Bytes workspace = Bytes::make(ISAL_DEF_LVL1_DEFAULT);
  isal_zstream stream;
  isal_deflate_stateless_init(&stream);
  stream.level = 1;
  stream.level_buf = octets(workspace).data();
  stream.level_buf_size = workspace.size;
  stream.flush = is_last ? NO_FLUSH : FULL_FLUSH;
  stream.end_of_stream = is_last;
  stream.next_in = input.data();
  stream.avail_in = input.size();
  stream.next_out = output.data();
  stream.avail_out = output.size();
  return isal_deflate_stateless(&stream) == COMP_OK ? stream.total_out : 0;
}

/// The size of the zlib stream, or 0 if it does not fit.
size_t deflate(std::span<uint8_t> input, std::span<uint8_t> output) {
  constexpr std::array<uint8_t, 2> zlib_header{0x78, 0x01};
  const uint32_t checksum = __builtin_bswap32(libdeflate_adler32(1, input.data(), input.size()));
  if (output.size() <= zlib_header.size() + sizeof checksum) return 0;
  std::ranges::copy(zlib_header, output.begin());
  size_t size = zlib_header.size();
  // The halves hold the low and the high bytes of samples, which want quite different codes.
  const size_t piece = input.size() < smallest_to_halve ? input.size() : input.size() / 2;
  for (size_t at = 0; at < input.size(); at += piece) {
    const auto room = output.subspan(size, output.size() - size - sizeof checksum);
    const size_t blocks = deflate_blocks(input.subspan(at, piece), room, at + piece == input.size());
    if (blocks == 0) return 0;
    size += blocks;
  }
  std::memcpy(&output[size], &checksum, sizeof checksum);
  return size + sizeof checksum;
}

bool inflate(std::span<const std::byte> input, std::span<uint8_t> output) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), input.data(), input.size(), output.data(), output.size(),
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace

Bytes zip_chunk(std::span<const Plane> planes, const Box& box) {
  const Bytes predicted = Bytes::make(raw_size(planes, box));
  predict(planes, box, octets(predicted));
  Bytes chunk = Bytes::make(predicted.size);
  // Readers take a chunk of the raw size to be raw, so a deflated one must be smaller.
  if (const size_t size = deflate(octets(predicted), octets(chunk).first(chunk.size - 1)); size > 0) {
    chunk.size = size;
  } else {
    for_each_run(planes, box, [&](size_t offset, auto run) {
      std::memcpy(&octets(chunk)[offset], run.data(), run.size());
    });
  }
  return chunk;
}

bool unzip_chunk(std::span<const std::byte> chunk, std::span<const Plane> planes, const Box& box) {
  const size_t size = raw_size(planes, box);
  if (chunk.size() == size) {
    for_each_run(planes, box,
                 [&](size_t offset, auto run) { std::memcpy(run.data(), &chunk[offset], run.size()); });
    return true;
  }
  const Bytes buffer = Bytes::make(size);
  const std::span<uint8_t> split = octets(buffer);
  if (!inflate(chunk, split)) return false;
  accumulate(split);
  for_each_run(planes, box, [&](size_t offset, std::span<uint8_t> run) {
    interleave(&split[offset / 2], &split[(size + offset) / 2], run.size() / 2, run.data());
  });
  return true;
}

}  // namespace glow::exr
