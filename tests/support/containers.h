#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// The bytes around a file's pixels, taken apart and put together by none of the code under test.
namespace test {

/// A chunk of a PNG, or a segment of a JPEG, whose name is then its marker, such as "E1".
struct Chunk {
  std::string name;
  std::string bytes;
  bool operator==(const Chunk&) const = default;
};

std::string big_endian(const std::vector<uint32_t>& numbers, int bytes_each = 4);
uint32_t number_at(const std::string& bytes, size_t place, int size = 4);

std::vector<Chunk> png_chunks(const std::string& path);
void write_png(const std::string& path, const std::vector<Chunk>& chunks);
/// Leaves a PNG with its pixels and these chunks only.
void label_png(const std::string& path, const std::vector<Chunk>& labels);
/// The names of the chunks that say what a PNG's colours mean.
std::string png_colour_labels(const std::string& path);
/// As a zlib stream, by zlib's default level.
std::string deflated(const std::string& bytes);

/// Those before the first scan.
std::vector<Chunk> jpeg_segments(const std::string& path);
void add_jpeg_segments(const std::string& path, const std::vector<Chunk>& segments);
/// The bytes of all the chunks of that name.
std::string bytes_of(const std::vector<Chunk>& chunks, const std::string& name);

/// The x and y of red, green, blue and white.
using Primaries = std::array<float, 8>;
constexpr Primaries rec709{0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
constexpr Primaries display_p3{0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F};
constexpr Primaries rec2020{0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F};

/// An RGB profile whose curve, from code to light, is a table.
std::string icc_profile(const Primaries& primaries, const std::function<double(double)>& curve);
Chunk icc_chunk(const std::string& profile);

}  // namespace test
