#include "support/image.h"

#include <Imath/half.h>
#include <OpenImageIO/deepdata.h>
#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

namespace test {
namespace {

using OIIO::TypeDesc;

void ensure(bool done, const std::string& what) {
  if (!done) throw std::runtime_error(what + ": " + OIIO::geterror());
}

OIIO::ImageSpec spec_of(const Image& image, const std::string& format) {
  OIIO::ImageSpec spec(image.data.width, image.data.height, static_cast<int>(image.channels.size()),
                       TypeDesc(image.types[0]));
  spec.x = image.data.x;
  spec.y = image.data.y;
  spec.set_roi_full({image.display.x, image.display.x + image.display.width, image.display.y,
                     image.display.y + image.display.height});
  spec.tile_width = spec.tile_height = image.tile;
  spec.channelnames = image.channels;
  spec.alpha_channel = spec.channelindex("A");
  for (const std::string& type : image.types) {
    if (format == "openexr") spec.channelformats.emplace_back(type);
  }
  spec["oiio:UnassociatedAlpha"] =
      static_cast<int>(format != "openexr" && format != "tiff" && format != "dpx");
  spec["compression"] = format == "webp" ? "lossless" : "zip";
  spec["tiff:half"] = 1;
  for (const auto& [name, value] : image.text) spec[name] = value;
  for (const auto& [name, values] : image.numbers) {
    const auto length = static_cast<int>(values.size());
    if (name == "ICCProfile") {
      spec.attribute(name, TypeDesc(TypeDesc::UINT8, length),
                     std::vector<uint8_t>(values.begin(), values.end()).data());
    } else if (name == "Orientation" || name.starts_with("oiio:") || name.starts_with("openexr:")) {
      spec[name] = static_cast<int>(values[0]);
    } else {
      spec.attribute(name, TypeDesc(TypeDesc::FLOAT, length > 1 ? length : 0), values.data());
    }
  }
  return spec;
}

/// Calls visit(sample, its type, its place in `bytes`) in the order of a file's native pixels.
template <class Visitor>
void for_each_sample(Image& image, const OIIO::ImageSpec& spec, std::vector<char>& bytes,
                     const Visitor& visit) {
  char* place = bytes.data();
  for (int y = 0; y < spec.height; ++y) {
    for (int x = 0; x < spec.width; ++x) {
      for (int c = 0; c < spec.nchannels; place += spec.channelformat(c++).size()) {
        visit(image.at(spec.x + x, spec.y + y, c), spec.channelformat(c), place);
      }
    }
  }
}

/// Calls action(a value of the sample's C++ type, what 1 is stored as).
template <class Action>
void with_type(TypeDesc type, const Action& action) {
  switch (type.basetype) {
    case TypeDesc::UINT8: return action(uint8_t{}, 255.0);
    case TypeDesc::UINT16: return action(uint16_t{}, 65535.0);
    case TypeDesc::UINT32: return action(uint32_t{}, 1.0);
    case TypeDesc::HALF: return action(Imath::half{}, 1.0);
    default: return action(float{}, 1.0);
  }
}

void write_pixels(OIIO::ImageOutput& output, Image image) {
  const OIIO::ImageSpec spec = output.spec();
  std::vector<char> bytes(spec.image_bytes(true));
  image.data.x = spec.x;
  image.data.y = spec.y;
  for_each_sample(image, spec, bytes, [](double sample, TypeDesc type, char* place) {
    with_type(type, [&](auto value, double one) {
      value = static_cast<decltype(value)>(
          static_cast<float>(one == 1 ? sample : std::round(std::clamp(sample, 0.0, 1.0) * one)));
      std::memcpy(place, &value, sizeof value);
    });
  });
  ensure(output.write_image(OIIO::TypeUnknown, bytes.data()), output.geterror());
}

}  // namespace

Image::Image(int width, int height, const std::string& names, const Painter& paint)
    : data{0, 0, width, height},
      display(data),
      channels(OIIO::Strutil::splits(names, ",")),
      types(channels.size(), "float"),
      samples(channels.size() * width * height) {
  if (paint) *this = mapped(paint);
}

double& Image::at(int x, int y, int channel) {
  return samples.at((static_cast<size_t>(channel) * data.height + y - data.y) * data.width + x - data.x);
}

double Image::at(int x, int y, int channel) const {
  if (x < data.x || y < data.y || x >= data.x + data.width || y >= data.y + data.height) return 0;
  return samples[(static_cast<size_t>(channel) * data.height + y - data.y) * data.width + x - data.x];
}

int Image::index_of(const std::string& channel) const {
  const auto found = std::ranges::find(channels, channel);
  if (found == channels.end())
    throw std::runtime_error("no channel " + channel + " among " + OIIO::Strutil::join(channels, ","));
  return static_cast<int>(found - channels.begin());
}

Image Image::only(const std::string& names) const {
  Image result = *this;
  result.channels = OIIO::Strutil::splits(names, ",");
  result.types.clear();
  result.samples.clear();
  const ptrdiff_t area = ptrdiff_t{data.width} * data.height;
  for (const std::string& name : result.channels) {
    result.types.push_back(types[index_of(name)]);
    const auto first = samples.begin() + area * index_of(name);
    result.samples.insert(result.samples.end(), first, first + area);
  }
  return result;
}

Image Image::as(const std::string& type) const {
  Image result = *this;
  std::ranges::fill(result.types, type);
  return result;
}

Image Image::with(const std::string& attribute, const std::string& value) const {
  Image result = *this;
  result.text[attribute] = value;
  return result;
}

Image Image::with(const std::string& attribute, const std::vector<float>& value) const {
  Image result = *this;
  result.numbers[attribute] = value;
  return result;
}

Image Image::moved_to(int x, int y) const {
  Image result = *this;
  result.data.x = x;
  result.data.y = y;
  return result;
}

Image Image::cropped(const Window& window) const {
  Image result = *this;
  result.data = window;
  result.samples.resize(channels.size() * window.width * window.height);
  return result.mapped([&](int x, int y, int c) { return at(x, y, c); });
}

Image Image::mapped(const Painter& paint) const {
  Image result = *this;
  auto sample = result.samples.begin();
  for (int c = 0; std::cmp_less(c, channels.size()); ++c) {
    for (int y = data.y; y < data.y + data.height; ++y) {
      for (int x = data.x; x < data.x + data.width; ++x) *sample++ = paint(x, y, c);
    }
  }
  return result;
}

double Image::sum() const { return std::reduce(samples.begin(), samples.end()); }
double Image::peak() const { return std::ranges::max(samples); }

void save(const std::string& path, const std::vector<Image>& parts) {
  const auto output = OIIO::ImageOutput::create(path);
  ensure(output != nullptr, path);
  std::vector<OIIO::ImageSpec> specs;
  specs.reserve(parts.size());
  for (const Image& part : parts) specs.push_back(spec_of(part, output->format_name()));
  for (size_t i = 0; i < parts.size(); ++i) {
    ensure(i == 0 ? output->open(path, static_cast<int>(specs.size()), specs.data())
                  : output->open(path, specs[i], OIIO::ImageOutput::AppendSubimage),
           path);
    write_pixels(*output, parts[i]);
  }
  ensure(output->close(), path);
}

void save_deep(const std::string& path) {
  OIIO::ImageSpec spec(8, 8, 5, OIIO::TypeFloat);
  spec.channelnames.back() = "Z";
  spec.deep = true;
  OIIO::DeepData deep(spec);
  for (int64_t pixel = 0; pixel < deep.pixels(); ++pixel)
    deep.set_samples(pixel, static_cast<int>(pixel % 3));
  deep.set_deep_value(1, 0, 0, 0.5F);
  const auto output = OIIO::ImageOutput::create(path);
  ensure(output->open(path, spec) && output->write_deep_image(deep) && output->close(), path);
}

Image load(const std::string& path, int part) {
  OIIO::ImageSpec options;
  options["oiio:UnassociatedAlpha"] = 1;
  const auto input = OIIO::ImageInput::open(path, &options);
  ensure(input && input->seek_subimage(part, 0), path);
  const OIIO::ImageSpec spec = input->spec();
  Image image(spec.width, spec.height, OIIO::Strutil::join(spec.channelnames, ","));
  image.data = {spec.x, spec.y, spec.width, spec.height};
  image.display = {spec.full_x, spec.full_y, spec.full_width, spec.full_height};
  image.tile = spec.tile_width;
  for (int c = 0; c < spec.nchannels; ++c) image.types[c] = spec.channelformat(c).c_str();
  for (const OIIO::ParamValue& attribute : spec.extra_attribs)
    image.text[attribute.name().string()] = attribute.get_string(0);
  std::vector<char> bytes(spec.image_bytes(true));
  ensure(input->read_image(part, 0, 0, spec.nchannels, OIIO::TypeUnknown, bytes.data()), path);
  for_each_sample(image, spec, bytes, [](double& sample, TypeDesc type, const char* place) {
    with_type(type, [&](auto value, double one) {
      std::memcpy(static_cast<void*>(&value), place, sizeof value);
      sample = static_cast<float>(value) / one;
    });
  });
  return image;
}

double largest_difference(const Image& a, const Image& b) {
  if (a.data.width != b.data.width || a.samples.size() != b.samples.size()) return INFINITY;
  double largest = 0;
  for (size_t i = 0; i < a.samples.size(); ++i) {
    if (std::isnan(a.samples[i]) != std::isnan(b.samples[i])) return INFINITY;
    if (a.samples[i] != b.samples[i]) largest = std::fmax(largest, std::abs(a.samples[i] - b.samples[i]));
  }
  return largest;
}

Image noise(int width, int height, const std::string& names, unsigned seed, double top) {
  std::mt19937 random(seed);
  return {width, height, names,
          [&](int, int, int) { return static_cast<double>(random() % 1024) / 1024 * top; }};
}

Image dot(int width, int height, int x, int y, double value) {
  return {width, height, "R,G,B",
          [=](int across, int down, int) { return across == x && down == y ? value : 0; }};
}

Image flat(int width, int height, double value, const std::string& names) {
  return {width, height, names, [=](int, int, int) { return value; }};
}

Image solid(int width, int height, const std::vector<double>& values) {
  return {width, height, values.size() == 4 ? "R,G,B,A" : "R,G,B",
          [&](int, int, int c) { return values.at(c); }};
}

double from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}
double to_srgb(double value) {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(std::min(value, 1.0), 1 / 2.4) - 0.055;
}

}  // namespace test
