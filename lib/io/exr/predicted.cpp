#include "io/exr/predicted.h"

#include <cstdint>
#include <cstring>
#include <vector>

#include "io/exr/deflate.h"

// Before it is compressed, a chunk's even bytes are put in front of its odd ones, and each byte becomes
// its difference from the one before, plus 128.
namespace glow::exr {
namespace {

constexpr uint8_t bias = 128;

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

/// The compressed size, or 0 if that is not less than the raw size.
size_t compress(exr_compression_t compression, std::span<uint8_t> input, std::span<const size_t> runs,
                std::span<uint8_t> output) {
  if (is_zip(compression)) return deflate(input, runs, output.first(input.size() - 1));
  const size_t size = exr_rle_compress_buffer(input.size(), input.data(), output.data(), input.size());
  return size < input.size() ? size : 0;
}

bool decompress(exr_compression_t compression, std::span<const uint8_t> input, std::span<uint8_t> output) {
  if (is_zip(compression)) return inflate(input, output);
  return exr_rle_uncompress_buffer(input.size(), output.size(), input.data(), output.data()) == output.size();
}

}  // namespace

Bytes pack_chunk(exr_compression_t compression, std::span<const Plane> planes, const Box& box) {
  // OpenEXR's run-length coder sees that it is out of room only after a run.
  constexpr size_t overshoot = 256;
  const Bytes predicted = Bytes::make(raw_size(planes, box));
  predict(planes, box, octets(predicted));
  std::vector<size_t> runs;
  for_each_run(planes, box, [&](size_t, auto run) { runs.push_back(run.size() / 2); });
  Bytes chunk = Bytes::make(predicted.size + overshoot);
  chunk.size = compress(compression, octets(predicted), runs, octets(chunk));
  if (chunk.size > 0) return chunk;
  // Readers take a chunk of the raw size to be raw.
  chunk.size = predicted.size;
  for_each_run(planes, box,
               [&](size_t offset, auto run) { std::memcpy(&octets(chunk)[offset], run.data(), run.size()); });
  return chunk;
}

bool unpack_chunk(exr_compression_t compression, const Bytes& chunk, std::span<const Plane> planes,
                  const Box& box) {
  const size_t size = raw_size(planes, box);
  if (chunk.size == size) {
    for_each_run(planes, box, [&](size_t offset, auto run) {
      std::memcpy(run.data(), &octets(chunk)[offset], run.size());
    });
    return true;
  }
  const Bytes buffer = Bytes::make(size);
  const std::span<uint8_t> split = octets(buffer);
  if (!decompress(compression, octets(chunk), split)) return false;
  accumulate(split);
  for_each_run(planes, box, [&](size_t offset, std::span<uint8_t> run) {
    interleave(&split[offset / 2], &split[(size + offset) / 2], run.size() / 2, run.data());
  });
  return true;
}

}  // namespace glow::exr
