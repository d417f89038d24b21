#include "render/inputs.h"

#include "base/error.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"

namespace glow {

RgbPlanes ColourInput::read_own(Band& band) const {
  const RgbPlanes stored = band[channels];
  if (!encode || is_opaque(band[*alpha], 0)) return (*decode)(stored);
  const Plane cover = to_float(band[*alpha]);
  const RgbPlanes opaque_white =
      (*encode)(grey(times_alpha(Plane::filled(decode->white(), cover.box()), cover)));
  std::array<Uncovered, 3> parts;
  for (size_t c = 0; c < 3; ++c) parts[c] = uncover(stored[c], cover, opaque_white[c]);
  RgbPlanes light = (*decode)({parts[0].value, parts[1].value, parts[2].value});
  for (size_t c = 0; c < 3; ++c) light[c] = times_alpha(light[c], parts[c].share);
  return light;
}

RgbPlanes ColourInput::read(Band& band) const {
  return band.decoded(this, [&] {
    RgbPlanes colour = read_own(band);
    if (is_straight() && !is_opaque(band[*alpha], 0))
      colour = each_plane(colour, [&](const Plane& plane) { return times_alpha(plane, band[*alpha]); });
    return band.place(*channels[0].stream, colour);
  });
}

RgbPlanes ColourInput::read_lit(Band& band) const {
  if (alpha || !decode->keeps_black() || channels[0].stream->facts().fit != Stream::Fit::beauty)
    return read(band);
  const RgbPlanes stored = band[channels];
  if (!is_coded(stored[0].type()) || stored[0].memory().gpu) return read(band);
  // Finding black codes is far quicker than decoding them.
  const Box lit{lit_columns(stored), band.rows()};
  // Otherwise the whole is worth having, because other nodes may share it.
  if (2 * lit.width() > stored[0].box().width()) return read(band);
  return (*decode)(each_plane(stored, [&](const Plane& plane) { return plane.cropped(lit); }));
}

RgbPlanes WeightInput::read(Band& band) const {
  const auto weigh = [&](size_t c) {
    return to_weight(alpha ? times_alpha(band[channels[c]], band[*alpha]) : band[channels[c]], range);
  };
  RgbPlanes weight =
      band.place(*channels[0].stream,
                 channels == grey(channels[0]) ? grey(weigh(0)) : RgbPlanes{weigh(0), weigh(1), weigh(2)});
  if (const float highest = must_be_a_matte.empty() ? 0 : largest_magnitude(weight[0]);
      highest > brightest_matte)
    fail("{} reaches {:.3g}, so it is not a matte, which runs from 0 to 1", must_be_a_matte, highest);
  return weight;
}

Selection ObjectsInput::read(Band& band) const {
  const auto is_here = [&](const RankRefs& rank) {
    return std::ranges::any_of(few_ids, [&](uint32_t id) { return band.ids_in(rank.ids).contains(id); });
  };
  if (!few_ids.empty() && std::ranges::none_of(ranks, is_here)) return {};
  std::vector<Rank> planes;
  Box window;
  for (const RankRefs& rank : ranks) {
    const Plane ids = id_bits(band[rank.ids]);
    if (ids.empty()) continue;
    planes.push_back({ids, rank.coverage ? band[*rank.coverage] : Plane::filled(1, ids.box())});
    window = window.empty() ? ids.box() : hull(window, ids.box());
  }
  if (window.empty()) return {};
  const Stream& stream = *ranks[0].ids.stream;
  const Selection selection = table->select(planes, window);
  return {band.place(stream, grey(selection.matte))[0], band.place(stream, selection.gains)};
}

RgbPlanes read_planes(const AnyInput& input, Band& band) {
  if (const auto* objects = std::get_if<ObjectsInput>(&input)) return grey(objects->read(band).matte);
  const auto* colour = std::get_if<ColourInput>(&input);
  return colour ? colour->read(band) : std::get<WeightInput>(input).read(band);
}

}  // namespace glow
