#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

// Test images, read and written by OpenImageIO and so by none of the code under test.
namespace test {

struct Window {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  bool operator==(const Window&) const = default;
};

struct Image {
  using Painter = std::function<double(int x, int y, int channel)>;

  Image() = default;
  /// `names` is such as "R,G,B,A".
  Image(int width, int height, const std::string& names = "R,G,B", const Painter& paint = {});

  Window data;
  Window display;
  std::vector<std::string> channels;
  /// "float", "half", "uint8", "uint16" or "uint" for each channel. Codes are 0 … 1; a uint is its number.
  std::vector<std::string> types;
  /// By channel, then row. Colour is as stored, whatever its alpha.
  std::vector<double> samples;
  std::map<std::string, std::string> text;
  std::map<std::string, std::vector<float>> numbers;
  int tile = 0;

  /// At a position in the file's own coordinates.
  double& at(int x, int y, int channel);
  /// 0 outside the data window.
  double at(int x, int y, int channel) const;
  int index_of(const std::string& channel) const;
  /// Just these channels, in this order.
  Image only(const std::string& names) const;

  Image as(const std::string& type) const;
  Image with(const std::string& attribute, const std::string& value) const;
  Image with(const std::string& attribute, const std::vector<float>& value) const;
  Image moved_to(int x, int y) const;
  Image cropped(const Window& window) const;
  Image mapped(const Painter& paint) const;

  double sum() const;
  double peak() const;
};

void save(const std::string& path, const std::vector<Image>& parts);
inline void save(const std::string& path, const Image& image) { save(path, std::vector{image}); }
void save_deep(const std::string& path);
Image load(const std::string& path, int part = 0);

/// Infinite if their shapes differ, or if only one has a NaN somewhere.
double largest_difference(const Image& a, const Image& b);

/// Seeded noise in 0 … `top`, in steps that half holds exactly.
Image noise(int width, int height, const std::string& names = "R,G,B", unsigned seed = 1, double top = 1);
/// Black, with one pixel lit.
Image dot(int width, int height, int x, int y, double value = 1);
Image flat(int width, int height, double value, const std::string& names = "R,G,B");

/// The same values in every pixel.
Image solid(int width, int height, const std::vector<double>& values);

double from_srgb(double value);
double to_srgb(double value);

}  // namespace test
