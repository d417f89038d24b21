#include "compare/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/os/machine.h"
#include "compare/difference.h"
#include "compare/structure.h"
#include "io/cryptomatte.h"
#include "io/files.h"
#include "io/module.h"
#include "render/pixels/mattes.h"
#include "render/pixels/samples.h"

namespace glow {
namespace {

struct Side {
  Side(const std::string& path, int threads)
      : watch(path),
        reader(open_image(path, {threads})),
        layers(*reader),
        cryptomattes(find_cryptomattes(*reader, layers)) {}

  bool holds_ids(size_t part, size_t channel) const {
    for (const Cryptomatte& cryptomatte : cryptomattes) {
      for (const auto& rank : cryptomatte.ranks) {
        if (rank.ids.part == part && rank.ids.channel == channel) return true;
      }
    }
    return reader->parts()[part].channels[channel].type == SampleType::uint32;
  }

  /// At 0, 0 for the corner of `window`, because kernels count samples from there in 32 bits.
  std::vector<Plane> read(size_t part, std::span<const size_t> channels, const Box& window,
                          Range rows) const {
    std::vector<Plane> planes = reader->read(part, channels, rows);
    for (Plane& plane : planes)
      plane = plane.cropped({window.x, rows}).moved(-window.x.begin, -window.y.begin);
    return planes;
  }

  /// The picture as it is seen over black, in linear Rec. 709.
  RgbPlanes seen(size_t part, std::vector<size_t> channels, const Box& window) const {
    const Part& header = reader->parts()[part];
    const auto alpha = std::ranges::find(header.channels, "A", &Channel::name);
    if (header.unassociated_alpha && alpha != header.channels.end())
      channels.push_back(alpha - header.channels.begin());
    const auto planes = read(part, channels, window, window.y);
    const ColourSpace& space = header.colour_space;
    const RgbPlanes light =
        transformed(Decoder(space.curve, planes[0].type())({planes[0], planes[1], planes[2]}),
                    conversion_matrix(space.gamut(), rec709_primaries));
    return each_plane(light, [&](const Plane& plane) {
      return to_weight(planes.size() > 3 ? times_alpha(plane, planes[3]) : plane);
    });
  }

  FileWatch watch;
  std::shared_ptr<const Reader> reader;
  Layers layers;
  std::vector<Cryptomatte> cryptomattes;
};

bool has_same_bits(const Plane& a, const Plane& b) {
  if (a.type() != b.type()) return false;
  for (int y = a.box().y.begin; y < a.box().y.end; ++y) {
    if (std::memcmp(a.row(y).data(), b.row(y).data(), a.row_bytes()) != 0) return false;
  }
  return true;
}

int64_t count_nonzero(const Plane& plane) {
  int64_t count = 0;
  for (int y = plane.box().y.begin; y < plane.box().y.end; ++y)
    count += plane.box().width() - std::ranges::count(plane.row<uint32_t>(y), 0);
  return count;
}

std::string sample_text(const Plane& plane, int x, int y, bool is_id) {
  const Plane pixel = plane.cropped({{x, x + 1}, {y, y + 1}});
  switch (plane.type()) {
    case SampleType::uint8: return std::to_string(pixel.row<uint8_t>(y)[0]);
    case SampleType::uint16: return std::to_string(pixel.row<uint16_t>(y)[0]);
    case SampleType::uint32: return std::to_string(pixel.row<uint32_t>(y)[0]);
    default: break;
  }
  const Plane value = to_float(pixel);
  return is_id ? fmt::format("id {:08x}", value.row<uint32_t>(y)[0])
               : fmt::format("{:.7g}", value.row<float>(y)[0]);
}

/// One channel's findings so far.
struct Tally {
  Tolerance tolerance;
  Difference difference;
  std::string golden;
  std::string actual;
};

class Comparer {
 public:
  Comparer(const std::string& golden, const std::string& actual, const CompareOptions& options,
           ThreadPool& pool, bool with_heat)
      : golden_(golden, pool.size()),
        actual_(actual, pool.size()),
        options_(options),
        pool_(pool),
        with_heat_(with_heat) {}

  Comparison compare() {
    std::vector<std::string> lines;
    for (const PartMatch& match : match_parts(*golden_.reader, *actual_.reader, result_.failures))
      compare_part(match, lines);
    result_.rms = std::sqrt(squared_error_ / std::max<double>(samples_, 1));
    const double allowed = options_.allowed_is_percent
                               ? options_.allowed / 100 * static_cast<double>(result_.pixels)
                               : options_.allowed;
    if (is_broken_ || static_cast<double>(result_.differing_pixels) > allowed)
      std::ranges::move(lines, std::back_inserter(result_.failures));
    if (result_.failures.empty()) compare_later_frames();
    golden_.watch.check();
    actual_.watch.check();
    return std::move(result_);
  }

 private:
  /// They are not decoded, so only equal files are known to be the same.
  void compare_later_frames() const {
    if (!golden_.reader->parts()[0].has_more_frames) return;
    const std::string& path = golden_.reader->path();
    if (read_file(path, UINT32_MAX) != read_file(actual_.reader->path(), UINT32_MAX))
      fail("{}: is an animation whose first frame is the same, and later frames cannot be compared", path);
  }

  Tolerance tolerance_for(const PartMatch& match, size_t index) const {
    const int golden_bits = golden_.reader->parts()[match.golden].bits;
    const int actual_bits = actual_.reader->parts()[match.actual].bits;
    // A little over, so that rounding does not fail a difference of exactly one code.
    const auto code = [](int bits) { return bits > 0 ? 1.1 / ((1 << bits) - 1) : 0; };
    const double usual =
        golden_bits + actual_bits > 0 ? std::max(code(golden_bits), code(actual_bits)) : 0.001;
    return {options_.absolute.value_or(usual), options_.relative,
            golden_.holds_ids(match.golden, match.golden_channels[index]) ||
                actual_.holds_ids(match.actual, match.actual_channels[index])};
  }

  /// The positions in `match` of the picture's red, green and blue, if it is in this part.
  std::optional<std::array<size_t, 3>> picture_in(const PartMatch& match) const {
    const Layer* layer = golden_.layers.main("files of one layer, for --flip");
    if (!layer || layer->part != match.golden) return std::nullopt;
    std::array<size_t, 3> positions{};
    for (size_t c = 0; c < 3; ++c) {
      positions[c] =
          std::ranges::find(match.golden_channels, (*layer->colour)[c]) - match.golden_channels.begin();
      if (positions[c] == match.golden_channels.size()) return std::nullopt;
    }
    return positions;
  }

  /// Gives FLIP's error for each pixel. The colour's own tolerance is lifted, but NaN is still found.
  Plane judge_by_flip(const PartMatch& match, std::vector<Tally>& tallies) {
    const auto positions = picture_in(match);
    if (!positions) return {};
    const auto seen = [&](const Side& side, size_t part, const std::vector<size_t>& channels) {
      return side.seen(part,
                       {channels[(*positions)[0]], channels[(*positions)[1]], channels[(*positions)[2]]},
                       match.window);
    };
    // Before the claim, so that the memory that it takes is known.
    const FormatsModule& module = formats_module();
    const Part& golden = golden_.reader->parts()[match.golden];
    constexpr uint64_t flip_bytes_a_pixel = 240;
    const MemoryClaim claim(golden_.reader->path(), flip_bytes_a_pixel * match.window.area());
    const FlipError error = module.flip(seen(golden_, match.golden, match.golden_channels),
                                        seen(actual_, match.actual, match.actual_channels),
                                        golden.bits == 0 || golden.colour_space.curve.is_hdr(), pool_.size());
    for (const size_t position : *positions) tallies[position].tolerance.absolute = 1e30;
    result_.flip = error.mean;
    if (error.mean <= *options_.flip) return {};
    result_.failures.push_back(
        fmt::format("the mean FLIP error is {:.4g}, above {}", error.mean, *options_.flip));
    return error.map;
  }

  Commit compare_band(const PartMatch& match, Range rows, std::vector<Tally>& tallies, const Plane& heat) {
    const Box box = Box{match.window.x, rows}.moved(-match.window.x.begin, -match.window.y.begin);
    const auto golden = golden_.read(match.golden, match.golden_channels, match.window, rows);
    const auto actual = actual_.read(match.actual, match.actual_channels, match.window, rows);
    Plane worst = heat.cropped(box);
    std::vector<Tally> found(tallies.size());
    for (size_t c = 0; c < found.size(); ++c) {
      const Plane& g = golden[c];
      const Plane& a = actual[c];
      if (has_same_bits(g, a)) continue;
      if (worst.empty()) worst = Plane::zeros(SampleType::float32, box);
      Difference& d = found[c].difference = difference(g, a, tallies[c].tolerance, worst);
      if (d.failures == 0) continue;
      found[c].golden = sample_text(g, d.worst_x, d.worst_y, tallies[c].tolerance.exact);
      found[c].actual = sample_text(a, d.worst_x, d.worst_y, tallies[c].tolerance.exact);
      d.worst_x += match.window.x.begin;
      d.worst_y += match.window.y.begin;
    }
    return [this, &tallies, found = std::move(found), differing = count_nonzero(worst)] {
      result_.differing_pixels += differing;
      for (size_t c = 0; c < found.size(); ++c) {
        if (found[c].difference.worst_error > tallies[c].difference.worst_error) {
          tallies[c].golden = found[c].golden;
          tallies[c].actual = found[c].actual;
        }
        tallies[c].difference += found[c].difference;
      }
    };
  }

  void compare_part(const PartMatch& match, std::vector<std::string>& lines) {
    if (match.window.empty()) return;
    const Part& part = golden_.reader->parts()[match.golden];
    std::vector<Tally> tallies;
    tallies.reserve(match.golden_channels.size());
    for (size_t c = 0; c < match.golden_channels.size(); ++c) tallies.push_back({tolerance_for(match, c)});
    const Plane flip_map = options_.flip ? judge_by_flip(match, tallies) : Plane{};
    if (!flip_map.empty())
      result_.focus = {match.golden, match.actual, "",
                       flip_map.moved(match.window.x.begin, match.window.y.begin)};

    const Plane heat = with_heat_ ? Plane::zeros(SampleType::float32, at_origin(match.window)) : Plane{};
    const auto bands =
        cut(match.window.y,
            round_up(16, std::max(part.block_rows, actual_.reader->parts()[match.actual].block_rows)));
    pool_.in_order(bands.size(), [&](size_t i) { return compare_band(match, bands[i], tallies, heat); });

    result_.pixels += match.window.area();
    for (size_t c = 0; c < tallies.size(); ++c) {
      const auto& [tolerance, difference, golden, actual] = tallies[c];
      if (!tolerance.exact) samples_ += static_cast<double>(match.window.area());
      squared_error_ += difference.squared_error;
      result_.largest_error = std::max(result_.largest_error, difference.largest_error);
      if (difference.failures == 0) continue;

      const std::string& name = part.channels[match.golden_channels[c]].name;
      result_.channels.push_back(
          {match.label + name, difference.failures, difference.worst_x, difference.worst_y, golden, actual});
      lines.push_back(fmt::format("{}{}: {} pixel{}; the worst is at {},{}: golden {}, actual {}",
                                  match.label, name, difference.failures,
                                  difference.failures == 1 ? " differs" : "s differ", difference.worst_x,
                                  difference.worst_y, golden, actual));
      is_broken_ = is_broken_ || difference.broken > 0;
      if (difference.worst_error > worst_error_)
        result_.focus = {match.golden, match.actual, name,
                         heat.moved(match.window.x.begin, match.window.y.begin)};
      worst_error_ = std::max(worst_error_, difference.worst_error);
    }
  }

  Side golden_;
  Side actual_;
  const CompareOptions& options_;
  ThreadPool& pool_;
  bool with_heat_;
  Comparison result_;
  double squared_error_ = 0;
  double samples_ = 0;
  float worst_error_ = 0;
  bool is_broken_ = false;
};

}  // namespace

std::optional<double> Comparison::psnr() const {
  return rms > 0 ? std::optional(-20 * std::log10(rms)) : std::nullopt;
}

Comparison compare_files(const std::string& golden, const std::string& actual, const CompareOptions& options,
                         ThreadPool& pool, bool with_heat) {
  return Comparer(golden, actual, options, pool, with_heat).compare();
}

}  // namespace glow
