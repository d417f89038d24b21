#include "support/containers.h"

#include <fmt/format.h>
#include <lcms2.h>
#include <zlib.h>

#include <cmath>

#include "support/cli.h"

namespace test {
namespace {

const Bytef* as_bytes(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

}  // namespace

std::string big_endian(const std::vector<uint32_t>& numbers, int bytes_each) {
  std::string bytes;
  for (const uint32_t number : numbers) {
    for (int i = bytes_each; i-- > 0;) bytes += static_cast<char>(number >> (8 * i));
  }
  return bytes;
}

uint32_t number_at(const std::string& bytes, size_t place, int size) {
  uint32_t number = 0;
  for (const char byte : bytes.substr(place, size)) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

std::vector<Chunk> png_chunks(const std::string& path) {
  const std::string file = read_text(path);
  std::vector<Chunk> chunks;
  for (size_t place = 8; place < file.size(); place += 12 + number_at(file, place))
    chunks.push_back({file.substr(place + 4, 4), file.substr(place + 8, number_at(file, place))});
  return chunks;
}

void write_png(const std::string& path, const std::vector<Chunk>& chunks) {
  std::string file = "\x89PNG\r\n\x1a\n";
  for (const auto& [name, bytes] : chunks) {
    const std::string body = name + bytes;
    file += big_endian({static_cast<uint32_t>(bytes.size())}) + body +
            big_endian({static_cast<uint32_t>(crc32_z(0, as_bytes(body), body.size()))});
  }
  write_text(path, file);
}

void label_png(const std::string& path, const std::vector<Chunk>& labels) {
  std::vector<Chunk> chunks = png_chunks(path);
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.name[0] >= 'a'; });
  chunks.insert(chunks.begin() + 1, labels.begin(), labels.end());
  write_png(path, chunks);
}

std::string png_colour_labels(const std::string& path) {
  std::string names;
  for (const std::string name : {"cICP", "iCCP", "sRGB", "gAMA", "cHRM"}) {
    if (!bytes_of(png_chunks(path), name).empty()) names += (names.empty() ? "" : " ") + name;
  }
  return names;
}

std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  compress(reinterpret_cast<Bytef*>(stream.data()), &size, as_bytes(bytes), bytes.size());
  return stream.substr(0, size);
}

std::vector<Chunk> jpeg_segments(const std::string& path) {
  constexpr uint32_t start_of_scan = 0xffda;
  const std::string file = read_text(path);
  std::vector<Chunk> segments;
  for (size_t place = 2; number_at(file, place, 2) != start_of_scan;
       place += 2 + number_at(file, place + 2, 2)) {
    segments.push_back({fmt::format("{:X}", number_at(file, place + 1, 1)),
                        file.substr(place + 4, number_at(file, place + 2, 2) - 2)});
  }
  return segments;
}

void add_jpeg_segments(const std::string& path, const std::vector<Chunk>& segments) {
  std::string added;
  for (const auto& [name, bytes] : segments) {
    const auto marker = static_cast<uint32_t>(std::stoi("FF" + name, nullptr, 16));
    added += big_endian({marker, static_cast<uint32_t>(bytes.size() + 2)}, 2) + bytes;
  }
  write_text(path, read_text(path).insert(2, added));
}

std::string bytes_of(const std::vector<Chunk>& chunks, const std::string& name) {
  std::string bytes;
  for (const Chunk& chunk : chunks) {
    if (chunk.name == name) bytes += chunk.bytes;
  }
  return bytes;
}

std::string icc_profile(const Primaries& primaries, const std::function<double(double)>& curve) {
  std::vector<cmsUInt16Number> table(4096);
  for (size_t i = 0; i < table.size(); ++i)
    table[i] = std::lround(65535 * curve(static_cast<double>(i) / 4095));
  cmsToneCurve* tone = cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data());
  const auto point = [&](size_t i) { return cmsCIExyY{primaries.at(2 * i), primaries.at(2 * i + 1), 1}; };
  const cmsCIExyY white = point(3);
  const cmsCIExyYTRIPLE corners{point(0), point(1), point(2)};
  cmsHPROFILE profile = cmsCreateRGBProfile(&white, &corners, std::array{tone, tone, tone}.data());
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  cmsFreeToneCurve(tone);
  return bytes;
}

Chunk icc_chunk(const std::string& profile) {
  return {"iCCP", std::string("test\0\0", 6) + deflated(profile)};
}

}  // namespace test
