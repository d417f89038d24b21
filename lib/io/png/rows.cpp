#include "io/png/rows.h"

#include <zlib-ng.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/bytes.h"
#include "base/vectorised.h"
#include "io/deflate_stream.h"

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

/// A row, the one above it, and the bytes from one pixel to the next.
struct Rows {
  const uint8_t* row;
  const uint8_t* above;
  size_t size;
  size_t step;
};

/// The sum of the residues' sizes, over a quarter of a long row.
template <Filter filter>
[[gnu::always_inline]] inline int cost_of(const Rows& rows) {
  const auto [row, above, size, step] = rows;
  constexpr size_t run = 256;
  int cost = 0;
  for (size_t start = step; start < size; start += size > 16 * run ? 4 * run : run) {
    for (size_t i = start; i < std::min(start + run, size); ++i) {
      const uint8_t residue = row[i] - predicted<filter>(row[i - step], above[i], above[i - step]);
      cost += std::abs((residue ^ 128) - 128);
    }
  }
  return cost;
}

template <Filter filter>
[[gnu::always_inline]] inline void subtract(const Rows& rows, uint8_t* __restrict residues) {
  const auto [row, above, size, step] = rows;
  for (size_t i = 0; i < step; ++i) residues[i] = row[i] - predicted<filter>(0, above[i], 0);
  for (size_t i = step; i < size; ++i)
    residues[i] = row[i] - predicted<filter>(row[i - step], above[i], above[i - step]);
}

/// By whichever filter leaves least, as libpng chooses. A band's first row is given as above itself.
GLOW_VECTORISED void filter_row(const Rows& rows, uint8_t* filtered) {
  const std::array costs{cost_of<none>(rows), cost_of<sub>(rows), cost_of<up>(rows), cost_of<average>(rows),
                         cost_of<paeth>(rows)};
  const auto choices = std::span(costs).first(rows.above == rows.row ? size_t{up} : costs.size());
  filtered[0] = std::ranges::min_element(choices) - choices.begin();
  switch (filtered[0]) {
    case none: return subtract<none>(rows, filtered + 1);
    case sub: return subtract<sub>(rows, filtered + 1);
    case up: return subtract<up>(rows, filtered + 1);
    case average: return subtract<average>(rows, filtered + 1);
    default: return subtract<paeth>(rows, filtered + 1);
  }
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
std::string by_what_suits(std::span<uint8_t> bytes, size_t row_bytes, size_t picture_bytes) {
  constexpr int thorough = 6;
  // Below these the table of codes in a sample would mislead. This level takes half the time of the next.
  if (bytes.size() < 32 << 10 || picture_bytes <= 128 << 10) return by_zlib(bytes, 5);
  const bool is_large = picture_bytes > 2'500'000;
  const auto sample =
      bytes.subspan(bytes.size() / 2)
          .first(std::min(std::max<size_t>(row_bytes + row_bytes / 4, 8 << 10), bytes.size() / 2));
  const auto share = [&](const std::string& packed) {
    return static_cast<double>(packed.size()) / static_cast<double>(sample.size());
  };

  const double quick = share(by_isal(sample, Effort::runs));
  const bool is_noise =
      quick > (is_large ? 0.4 : 0.48) && quick < 1.03 * share(by_isal(sample, Effort::repeats));
  const double searched = is_noise ? quick : share(by_zlib(sample, 4));
  // Long repeats cost little to find, and are most of what a nearly flat band can gain.
  if (searched < 0.08) return by_zlib(bytes, thorough);
  if (quick <= searched) return by_isal(bytes, Effort::runs);
  if (!is_large) return by_zlib(bytes, 5);
  return by_zlib(bytes, quick < 1.06 * searched ? 3 : 4);
}

}  // namespace

PackedRows pack_rows(const Interleaved& rows, std::optional<int> level, size_t picture_bytes) {
  const size_t size = rows.row_bytes();
  const Range down = rows.box().y;
  const size_t total = (size + 1) * down.size();
  const auto memory = allocate(total);
  const std::span filtered(reinterpret_cast<uint8_t*>(memory.get()), total);
  for (int y = down.begin; y < down.end; ++y) {
    filter_row({rows.row(y), rows.row(std::max(y - 1, down.begin)), size, rows.pixel_bytes()},
               &filtered[(size + 1) * (y - down.begin)]);
  }
  return {level ? by_zlib(filtered, *level) : by_what_suits(filtered, size + 1, picture_bytes),
          zng_adler32_z(1, filtered.data(), total), total};
}

}  // namespace glow::png
