#include "compare/report.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "compare/summary.h"
#include "io/layers.h"
#include "io/writer.h"
#include "plan/resize.h"
#include "render/pixels/samples.h"

namespace glow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view page =
#include "report_page.inc"
    ;

/// Later failures get small pictures, so that a whole failed shot does not fill the disk.
constexpr size_t full_size_failures = 50;
constexpr int small_side = 640;

/// Pictures hold (value / top)^(1 / gamma). The page undoes that with a filter, which unlike a canvas
/// may touch pictures from disk, and so can show highlights at a lower exposure.
struct Encoding {
  double top;
  double gamma;
};

std::string picture_name(size_t number, std::string_view side) {
  return fmt::format("pictures/{}-{}.png", number, side);
}

/// Writes `window` of the image that `rows` gives in bands, at the size of `size`.
Json write_picture(const std::string& folder, const std::string& name, const Box& window, const Box& size,
                   Encoding encoding, const std::function<RgbPlanes(Range)>& rows) {
  OutputFile file(folder + "/" + name);
  WriteRequest request{
      format_for(name), {.data = size, .display = size, .colour_space = srgb_space()}, {"zip"}};
  request.part.channels = usual_channels(3, SampleType::uint8);
  const auto writer = create_writer(request, file);
  const std::vector<Step> steps = resize(window, size);
  const double scale = 1 / encoding.top;
  for (const Range band : cut(size.y, 256)) {
    const RgbPlanes light = filtered(rows(rows_needed(steps, band)), window, steps, {size.x, band});
    const RgbPlanes codes = encoded(transformed(light, {{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}}),
                                    gamma_curve(encoding.gamma));
    const Commit write = writer->encode(each_plane(
        codes, [](const Plane& plane) { return to_type(plane, SampleType::uint8, {.dither = true}); }));
    if (write) write();
  }
  writer->finish();
  file.close();
  file.publish();
  return {{"file", name}, {"top", encoding.top}, {"gamma", encoding.gamma}};
}

/// The layer with the focus's channel in it, else the first that has colour.
const Layer& layer_to_show(const Reader& reader, const Layers& layers, size_t part,
                           const std::string& channel) {
  const auto has_channel = [&](const Layer& layer) {
    return layer.part == part && std::ranges::any_of(layer.channels, [&](size_t c) {
             return reader.parts()[part].channels[c].name == channel;
           });
  };
  auto found = std::ranges::find_if(layers.all(), has_channel);
  if (found == layers.all().end())
    found = std::ranges::find_if(layers.all(), [](const Layer& layer) { return layer.colour.has_value(); });
  return found == layers.all().end() ? layers.all().front() : *found;
}

/// What can be shown of one failure. A side that is missing or broken has no picture.
class Pictures {
 public:
  Pictures(std::string folder, size_t number, bool is_full_size)
      : folder_(std::move(folder)), number_(number), is_full_size_(is_full_size) {}

  void add_side(const std::string& side, const std::string& path, size_t part, const std::string& channel) {
    std::shared_ptr<const Reader> reader;
    std::vector<Plane> planes;
    const Part* header = nullptr;
    try {
      reader = open_image(path);
      const Layers layers(*reader);
      const Layer& layer = layer_to_show(*reader, layers, part, channel);
      const auto nth = [&](size_t n) { return layer.channels[std::min(n, layer.channels.size() - 1)]; };
      header = &reader->parts()[layer.part];
      planes =
          reader->read(layer.part, layer.colour.value_or(std::array{nth(0), nth(1), nth(2)}), header->data.y);
      json_["layer"] = layer.name;
    } catch (const Error&) {
      return;
    }
    if (window_.empty()) frame(header->data);
    const Decoder decode(header->colour_space.curve, planes[0].type());
    const Encoding encoding = is_coded(planes[0].type()) && !header->colour_space.curve.is_hdr()
                                  ? Encoding{1, 2.2}
                                  : Encoding{16, 3};
    json_[side] = write_picture(folder_, name(side), at_origin(window_), size_, encoding, [&](Range rows) {
      const RgbPlanes stored = each_plane({planes[0], planes[1], planes[2]}, [&](const Plane& plane) {
        return in_window(plane).cropped({at_origin(window_).x, rows});
      });
      return transformed(decode(stored), conversion_matrix(header->colour_space.gamut(), rec709_primaries));
    });
  }

  void add_heat(const Plane& heat, double top) {
    if (heat.empty() || window_.empty()) return;
    json_["heat"] = write_picture(folder_, name("heat"), at_origin(window_), size_,
                                  {top > 1e-20 ? top : 1, 4}, [&](Range) { return grey(in_window(heat)); });
  }

  const Json& json() const { return json_; }

 private:
  void frame(const Box& window) {
    window_ = window;
    const int shrink =
        is_full_size_ ? 1 : round_up(std::max(window.width(), window.height()), small_side) / small_side;
    size_ = {{0, std::max(1, window.width() / shrink)}, {0, std::max(1, window.height() / shrink)}};
    json_["window"] = {window.x.begin, window.y.begin, window.width(), window.height()};
  }
  Plane in_window(const Plane& plane) const { return plane.moved(-window_.x.begin, -window_.y.begin); }
  std::string name(std::string_view side) const { return picture_name(number_, side); }

  std::string folder_;
  size_t number_;
  bool is_full_size_;
  Box window_;
  Box size_;
  Json json_ = Json::object();
};

}  // namespace

void write_report(const std::string& folder, std::span<const Pair> pairs, const CompareOptions& options,
                  FileGuard& guard, ThreadPool& pool) {
  std::vector<size_t> failures;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].verdict != Pair::Verdict::same) failures.push_back(i);
  }
  guard.will_write(folder + "/index.html");
  for (size_t n = 0; n < failures.size(); ++n) {
    for (const char* side : {"golden", "actual", "heat"})
      guard.will_write(folder + "/" + picture_name(n, side));
  }
  std::filesystem::create_directories(folder + "/pictures");
  std::vector<Json> pictures(failures.size());
  for_each_pair(failures.size(), pool, [&](size_t n) {
    const Pair& pair = pairs[failures[n]];
    const Focus focus =
        pair.comparison.focus ? *compare_files(pair.golden, pair.actual, options, pool, true).focus : Focus{};
    Pictures shown(folder, n, n < full_size_failures);
    shown.add_side("golden", pair.golden, focus.golden_part, focus.channel);
    shown.add_side("actual", pair.actual, focus.actual_part, focus.channel);
    // FLIP's errors, which have no channel, run from 0 to 1.
    shown.add_heat(focus.heat, focus.channel.empty() ? 1 : pair.comparison.largest_error);
    pictures[n] = shown.json();
  });

  Json data = to_json(pairs);
  for (size_t n = 0; n < failures.size(); ++n) data["files"][failures[n]]["pictures"] = pictures[n];
  // With no "<" in it, no name can end the script element that holds the data.
  std::string text;
  for (const char letter : data.dump(-1, ' ', false, Json::error_handler_t::replace))
    text += letter == '<' ? "\\u003c" : std::string(1, letter);
  constexpr std::string_view marker = "{/* data */}";
  write_file(folder + "/index.html", std::string(page).replace(page.find(marker), marker.size(), text));
}

}  // namespace glow
