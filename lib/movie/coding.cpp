#include "movie/coding.h"

#include <cmath>
#include <map>

#include "device/surface.h"
#include "kernels.h"

namespace glow {
namespace {

/// The shares of red and blue in luma, by H.273's code.
const std::map<int, std::pair<double, double>>& luma_shares() {
  static const std::map<int, std::pair<double, double>> shares{{1, {0.2126, 0.0722}}, {4, {0.3, 0.11}},
                                                               {5, {0.299, 0.114}},   {6, {0.299, 0.114}},
                                                               {7, {0.212, 0.087}},   {9, {0.2627, 0.0593}}};
  return shares;
}

double top_code(int bits) { return std::ldexp(1, bits) - 1; }

/// From RGB of 0 … 1 to the codes of the first three planes.
struct CodeMap {
  Matrix weights = identity_matrix;
  Rgb offsets{};

  explicit CodeMap(const Coding& coding) {
    const double top = top_code(coding.bits);
    Rgb spans{top, top, top};
    if (coding.matrix != Coding::rgb) {
      const auto [red, blue] = luma_shares().at(coding.matrix);
      const double green = 1 - red - blue;
      weights = {{{red, green, blue},
                  {-red / (2 - 2 * blue), -green / (2 - 2 * blue), 0.5},
                  {0.5, -green / (2 - 2 * red), -blue / (2 - 2 * red)}}};
      const double step = std::ldexp(1, coding.bits - 8);
      offsets = {coding.is_full_range ? 0 : 16 * step, 128 * step, 128 * step};
      if (!coding.is_full_range) spans = {219 * step, 224 * step, 224 * step};
    }
    for (size_t row = 0; row < 3; ++row) {
      for (double& weight : weights[row]) weight *= spans[row];
    }
  }
};

/// Alpha goes through the kernels as a grey picture would.
Coding coding_of_alpha(const Coding& coding) { return {.bits = coding.bits}; }

RgbPlanes decoded(const RgbPlanes& stored, const Coding& coding) {
  const CodeMap map(coding);
  const Matrix back = inverse(map.weights);
  const double top = top_code(8 * size_of(coding.type()));
  std::array<double, 12> matrix{};
  for (size_t row = 0; row < 3; ++row) {
    for (size_t column = 0; column < 3; ++column) {
      matrix.at(4 * row + column) = top * back[row][column];
      matrix.at(4 * row + 3) -= top * back[row][column] * map.offsets[column];
    }
  }
  const Surface rgb = Surface::dense(coding.type(), stored[0].box(), 3, cpu_device());
  cpu_device().run(coding.bits > 8 ? kernels::from_video_uint16 : kernels::from_video_uint8,
                   {.plane = bits(stored),
                    .shift_x = coding.shift_x,
                    .shift_y = coding.shift_y,
                    .site_x = coding.site_x,
                    .site_y = coding.site_y,
                    .matrix = matrix,
                    .output = rgb.exact(bits_type(coding.type()))});
  return rgb.planes();
}

/// What ToVideo adds the change to.
struct Base {
  RgbPlanes rgb;
  Plane plane;
  double gain = 0;
};

void encode_plane(const RgbPlanes& rgb, const Coding& coding, size_t index, const Base& base,
                  const Plane& output) {
  const CodeMap map(coding);
  Rgb weights = map.weights.at(index);
  for (double& weight : weights) weight /= top_code(16);
  constexpr std::array for_uint8{kernels::to_video_uint8, kernels::to_halved_video_uint8};
  constexpr std::array for_uint16{kernels::to_video_uint16, kernels::to_halved_video_uint16};
  cpu_device().run((coding.bits > 8 ? for_uint16 : for_uint8).at(index > 0 ? coding.shift_x : 0),
                   {.after = bits(rgb),
                    .before = bits(base.rgb),
                    .base = bits(base.plane),
                    .weight = weights,
                    .base_gain = base.gain,
                    .offset = base.gain == 0 ? map.offsets.at(index) : 0,
                    .top = top_code(coding.bits),
                    .shift_y = coding.shift_y,
                    .site_x = coding.site_x,
                    .dither = coding.bits == 8 && coding.matrix != Coding::rgb,
                    .output = bits(output)});
}

/// Whether the codes of one are those of the other, times a power of two.
bool are_alike(Coding a, const Coding& b) {
  if (!a.is_full_range && a.type() == b.type()) a.bits = b.bits;
  return a == b;
}

}  // namespace

ColourSpace ColourTags::space() const {
  constexpr int srgb = 13;
  const auto own = space_of({1, transfer}, 8);
  const bool keeps_curve = own && (own->curve.is_hdr() || own->is_linear());
  const int usual_primaries = own && own->curve.is_hdr() ? 9 : 1;
  const int curve = keeps_curve ? transfer : srgb;
  return space_of({primaries, curve}, 8)
      .value_or(space_of({usual_primaries, curve}, 8).value_or(srgb_space()));
}

std::vector<Plane> Coding::planes(const Box& frame) const {
  const Box halved{{0, (frame.width() + shift_x) >> shift_x}, {0, (frame.height() + shift_y) >> shift_y}};
  std::vector<Plane> all;
  all.reserve(plane_count());
  for (size_t i = 0; i < plane_count(); ++i) all.emplace_back(type(), i == 1 || i == 2 ? halved : frame);
  return all;
}

bool is_known_matrix(int matrix) { return matrix == Coding::rgb || luma_shares().contains(matrix); }

std::vector<Plane> to_rgb(const std::vector<Plane>& stored, const Coding& coding) {
  if (coding.is_plain()) return stored;
  const RgbPlanes colour = decoded({stored[0], stored[1], stored[2]}, coding);
  std::vector<Plane> planes(colour.begin(), colour.end());
  if (coding.has_alpha)
    planes.push_back(coding.bits == 8 ? stored[3] : decoded(grey(stored[3]), coding_of_alpha(coding))[0]);
  return planes;
}

void from_rgb(std::span<const Plane> rgb, const Box& picture, const Coding& coding,
              const CodedFrame* original, std::span<const Plane> planes) {
  if (coding.is_plain()) {
    for (size_t i = 0; i < planes.size(); ++i) planes[i].paste(rgb[i]);
    return;
  }
  const Box& frame = planes[0].box();
  if (original && (!are_alike(original->coding, coding) || original->stored[0].box() != frame))
    original = nullptr;
  Range rows = rgb[0].box().y;
  if (rows.end == picture.y.end) rows.end = frame.y.end;
  const Plane black = Plane::black(coding.type(), frame);
  const Base nothing{grey(black), black};
  for (size_t i = 0; i < 3; ++i) {
    // A row of colour differences is made by the band that has the first of its two rows.
    const int shift = i > 0 ? coding.shift_y : 0;
    const Plane output =
        planes[i].cropped({frame.x, {(rows.begin + shift) >> shift, (rows.end + shift) >> shift}});
    const Base base = original ? Base{{original->rgb[0], original->rgb[1], original->rgb[2]},
                                      original->stored[i],
                                      std::ldexp(1, coding.bits - original->coding.bits)}
                               : nothing;
    if (!output.empty()) encode_plane({rgb[0], rgb[1], rgb[2]}, coding, i, base, output);
  }
  if (coding.has_alpha)
    encode_plane(grey(rgb[3]), coding_of_alpha(coding), 0, nothing, planes[3].cropped({frame.x, rows}));
}

}  // namespace glow
