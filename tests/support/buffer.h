#pragma once

#include <Imath/half.h>
#include <glow/glow.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/image.h"

namespace test {

enum class Layout { interleaved, planar, padded_planar, flipped, backwards, unaligned };

constexpr std::array all_layouts{Layout::interleaved, Layout::planar,    Layout::padded_planar,
                                 Layout::flipped,     Layout::backwards, Layout::unaligned};

/// An image as a caller of the library might hold it, amid bytes that must stay as they are.
class Buffer {
 public:
  /// `type` is as in Image::types.
  Buffer(const Image& image, const std::string& type, Layout layout = Layout::interleaved) : image_(image) {
    const std::map<std::string, std::pair<glow::PixelType, ptrdiff_t>> types{
        {"half", {glow::PixelType::half, 2}},
        {"float", {glow::PixelType::float32, 4}},
        {"uint8", {glow::PixelType::uint8, 1}},
        {"uint16", {glow::PixelType::uint16, 2}}};
    const ptrdiff_t size = size_ = types.at(type).second;
    const int width = image.data.width;
    const int height = image.data.height;
    const auto channels = static_cast<int>(image.channels.size());
    const std::map<Layout, std::array<ptrdiff_t, 3>> strides{
        {Layout::interleaved, {size * channels, size * channels * width, size}},
        {Layout::planar, {size, size * width, size * width * height}},
        {Layout::padded_planar, {size, size * (width + 3) * channels, size * (width + 3)}},
        {Layout::flipped, {size * channels, -size * (channels * width + 1), size}},
        {Layout::backwards, {size * (channels + 1), size * (channels + 1) * width, -size}},
        {Layout::unaligned, {size * channels + 1, (size * channels + 1) * width, size}}};
    const auto [pixel, row, channel] = strides.at(layout);
    bytes.assign(2 * static_cast<size_t>(32 * (width + 3) * height), filler);
    view = {&bytes[bytes.size() / 2], types.at(type).first, width, height, channels, pixel, row, channel};
    image.mapped([&](int x, int y, int c) { return set(x, y, c, image.at(x, y, c)); });
  }

  Image image() const {
    return image_.mapped([&](int x, int y, int c) { return get(x, y, c); });
  }

  /// Whether every byte that is no sample's is as it was.
  bool has_clean_gaps() const {
    std::vector<uint8_t> rest = bytes;
    image_.mapped([&](int x, int y, int c) { return *std::fill_n(&rest[place(x, y, c)], size_, filler); });
    return std::ranges::count(rest, filler) == std::ssize(rest);
  }

  std::vector<uint8_t> bytes;
  glow::ImageView view;

 private:
  static constexpr uint8_t filler = 0x77;

  size_t place(int x, int y, int c) const {
    return bytes.size() / 2 + x * view.pixel_stride + y * view.row_stride + c * view.channel_stride;
  }
  double top_code() const { return size_ == 1 ? 255 : 65535; }

  double set(int x, int y, int c, double value) {
    auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
    if (view.type == glow::PixelType::half) bits = Imath::half(static_cast<float>(value)).bits();
    if (view.type >= glow::PixelType::uint8) bits = std::lround(value * top_code());
    std::memcpy(&bytes[place(x, y, c)], &bits, size_);
    return value;
  }

  double get(int x, int y, int c) const {
    uint32_t bits = 0;
    std::memcpy(&bits, &bytes[place(x, y, c)], size_);
    if (view.type == glow::PixelType::half) return Imath::half(Imath::half::FromBits, bits);
    return view.type == glow::PixelType::float32 ? std::bit_cast<float>(bits) : bits / top_code();
  }

  Image image_;
  ptrdiff_t size_ = 0;
};

}  // namespace test
