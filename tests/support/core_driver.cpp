#include "support/core_driver.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <sstream>

#include "support/buffer.h"
#include "support/cli.h"

namespace test {
namespace {

std::span<uint8_t> samples_of(Buffer& buffer) {
  return {static_cast<uint8_t*>(buffer.view.pixels),
          static_cast<size_t>(buffer.view.row_stride * buffer.view.height)};
}

std::string save_raw(const std::string& name, const Image& image) {
  Buffer buffer(image, image.types[0]);
  std::ostringstream file;
  file << image.types[0] << ' ' << image.data.width << ' ' << image.data.height << ' '
       << image.channels.size() << '\n';
  std::ranges::copy(samples_of(buffer), std::ostreambuf_iterator(file));
  write_text(name + ".raw", file.str());
  return name + ".raw";
}

}  // namespace

Image glow_by_driver(const std::string& driver, const std::string& arguments,
                     const std::function<void(const std::string&)>& run) {
  std::string spaced = arguments;
  std::ranges::replace(spaced, '=', ' ');
  std::istringstream stream(spaced);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  Image beauty = load(words.at(0));
  std::string type = beauty.types[0];
  std::string request;
  for (size_t i = 1; i < words.size(); ++i) {
    if (!words[i].starts_with("--")) {
      request += "mask " + save_raw(words[i], load(words[i])) + "\n";
      continue;
    }
    const std::string name = words[i].substr(2);
    const bool is_flag = i + 1 == words.size() || words[i + 1].starts_with("--");
    std::string value = is_flag ? "true" : words[++i];
    if (value.ends_with(".exr") || value.ends_with(".png")) {
      const std::string raw = save_raw(value, load(value));
      request += name == "protect" ? "" : "image " + value + "\n";
      if (name == "protect") value = raw;
    }
    if (name == "type") {
      type = value;
    } else if (name == "show" && value == "glow") {
      // The tests ask that only of light from a mask.
      beauty = beauty.mapped([](int, int, int) { return 0; });
    } else {
      request += name + " " + value + "\n";
    }
  }
  const Image blank = beauty.as(type);
  write_text("request",
             request + "beauty " + save_raw("beauty", beauty) + "\noutput " + save_raw("result", blank));
  run(driver + " request");

  Buffer result(blank, type);
  const std::string file = read_text("result.raw");
  std::ranges::copy(file.substr(file.find('\n') + 1), samples_of(result).begin());
  return result.image();
}

}  // namespace test
