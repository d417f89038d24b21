#include "io/png/rows.h"

#include <zlib-ng.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "base/bytes.h"
#include "io/deflate_stream.h"
#include "io/vectorised.h"

namespace glow::png {
namespace {

enum Filter : uint8_t { none, sub, up, average, paeth };

[[gnu::always_inline]] inline uint8_t distance(uint8_t a, uint8_t b) {
  return std::max(a, b) - std::min(a, b);
}

template <Filter filter>
[[gnu::always_inline]] inline uint8_t predicted(uint8_t left, uint8_t above, uint8_t corner) {
  if constexpr (filter == none) return 0;
  if constexpr (filter == sub) return left;
  if constexpr (filter == up) return above;
  if constexpr (filter == average) return (left & above) + ((left ^ above) >> 1);
  // Paeth's rule without leaving eight bits: the corner can only win where it lies between the others.
  const uint8_t from_left = distance(above, corner);
  const uint8_t from_above = distance(left, corner);
  const uint8_t from_corner = (above >= corner) == (left >= corner) ? 255 : distance(from_left, from_above);
  const uint8_t side = from_left <= from_above ? left : above;
  return std::min(from_left, from_above) <= from_corner ? side : corner;
}

/// Gives the sum of the residues' sizes.
template <Filter filter>
[[gnu::always_inline]] inline int subtract(const uint8_t* __restrict row, const uint8_t* __restrict above,
                                           size_t size, size_t step, uint8_t* __restrict residues) {
  for (size_t i = 0; i < step; ++i) residues[i] = row[i] - predicted<filter>(0, above[i], 0);
  for (size_t i = step; i < size; ++i)
    residues[i] = row[i] - predicted<filter>(row[i - step], above[i], above[i - step]);
  int cost = 0;
  for (size_t i = 0; i < size; ++i) cost += std::abs((residues[i] ^ 128) - 128);
  return cost;
}

/// By whichever filter leaves least, as libpng chooses. `above` is null for a band's first row. `trials` has
/// room for a row by each filter.
GLOW_VECTORISED void filter_row(const uint8_t* row, const uint8_t* above, size_t size, size_t step,
                                uint8_t* trials, uint8_t* filtered) {
  std::array costs{subtract<none>(row, row, size, step, trials),
                   subtract<sub>(row, row, size, step, trials + size), INT32_MAX, INT32_MAX, INT32_MAX};
  if (above) {
    costs[up] = subtract<up>(row, above, size, step, trials + up * size);
    costs[average] = subtract<average>(row, above, size, step, trials + average * size);
    costs[paeth] = subtract<paeth>(row, above, size, step, trials + paeth * size);
  }
  filtered[0] = std::ranges::min_element(costs) - costs.begin();
  std::memcpy(filtered + 1, trials + filtered[0] * size, size);
}

using Effort = DeflateStream::Effort;

/// What `compress` writes, given room enough for `bytes` in any state.
template <class Compressor>
std::string packed(std::span<const uint8_t> bytes, const Compressor& compress) {
  const size_t room = bytes.size() + bytes.size() / 4 + 1024;
  const auto output = allocate(room);
  const size_t size = compress(std::span(reinterpret_cast<uint8_t*>(output.get()), room));
  if (size == 0) throw std::bad_alloc();
  return std::string(as_text(output.get(), size));
}

std::string by_isal(std::span<uint8_t> bytes, Effort effort) {
  return packed(bytes, [&](std::span<uint8_t> output) {
    DeflateStream stream(output);
    stream.compress(bytes, effort, false);
    return stream.size();
  });
}

std::string by_zlib(std::span<const uint8_t> bytes, int level) {
  return packed(bytes, [&](std::span<uint8_t> output) -> size_t {
    zng_stream stream{.next_in = bytes.data(),
                      .avail_in = static_cast<uint32_t>(bytes.size()),
                      .next_out = output.data(),
                      .avail_out = static_cast<uint32_t>(output.size())};
    if (zng_deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_FILTERED) != Z_OK) return 0;
    zng_deflate(&stream, Z_SYNC_FLUSH);
    zng_deflateEnd(&stream);
    return stream.total_out;
  });
}

/// ISA-L is many times as quick as zlib, and as small on photographs and noisy renders, which hold few
/// repeats. Flat and smooth pictures hold many. A sample shows which this is.
std::string by_what_suits(std::span<uint8_t> bytes, size_t row_bytes, bool is_small) {
  const int usual_level = is_small ? 5 : 4;
  // Below this the time does not show, and the table of codes in a sample would mislead.
  constexpr size_t smallest_to_sample = 32 << 10;
  if (bytes.size() < smallest_to_sample) return by_zlib(bytes, 6);
  const auto sample =
      bytes.subspan(bytes.size() / 2)
          .first(std::min(std::max<size_t>(row_bytes + row_bytes / 4, 8 << 10), bytes.size() / 2));
  const size_t quick = by_isal(sample, Effort::runs).size();
  const bool is_noise =
      3 * quick > sample.size() && quick - quick / 32 <= by_isal(sample, Effort::repeats).size();
  return is_noise || quick <= by_zlib(sample, usual_level).size() ? by_isal(bytes, Effort::runs)
                                                                  : by_zlib(bytes, usual_level);
}

}  // namespace

PackedRows pack_rows(const Interleaved& rows, std::optional<int> level, bool is_small) {
  const size_t size = rows.row_bytes();
  const Range down = rows.box().y;
  const size_t total = (size + 1) * down.size();
  const auto memory = allocate(total + 5 * size);
  const std::span filtered(reinterpret_cast<uint8_t*>(memory.get()), total);
  for (int y = down.begin; y < down.end; ++y) {
    filter_row(rows.row(y), y > down.begin ? rows.row(y - 1) : nullptr, size, rows.pixel_bytes(),
               filtered.data() + total, &filtered[(size + 1) * (y - down.begin)]);
  }
  return {level ? by_zlib(filtered, *level) : by_what_suits(filtered, size + 1, is_small),
          zng_adler32_z(1, filtered.data(), total), total};
}

}  // namespace glow::png
