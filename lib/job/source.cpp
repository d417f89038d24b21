#include "job/source.h"

#include <algorithm>
#include <utility>

#include "engine/survey.h"

namespace glow {
namespace {

bool is_one_channel(const ChannelRefs& channels) {
  return channels[0] == channels[1] && channels[1] == channels[2];
}

bool uses_coverage(const SourceTerm& term) {
  if (const auto* weight = std::get_if<WeightInput>(&term.matte)) return weight->is_coverage;
  const auto* objects = std::get_if<ObjectsInput>(&term.matte);
  return objects && objects->ranks[0].coverage;
}

Selection read_matte(const SourceTerm& term, Band& band) {
  if (const auto* objects = std::get_if<ObjectsInput>(&term.matte)) return objects->read(band);
  const Colour weight = std::get<WeightInput>(term.matte).read(band);
  return {weight[1], weight};
}

std::optional<Emitter> read_term(const SourceTerm& term, const Source& source, Band& band, Range rows) {
  Emitter emitter{.gain = term.gain, .grade = source.grade, .threshold = term.threshold, .knee = source.knee};
  Selection selection;
  if (!std::holds_alternative<std::monostate>(term.matte)) {
    selection = read_matte(term, band);
    const auto in_rows = [&](const Plane& plane) { return plane.cropped({plane.box().x, rows}); };
    // The colour need not even be decoded.
    if (is_black(each_plane(selection.gains, in_rows))) return std::nullopt;
  }
  emitter.colour = of_one_type(term.colour.read(band));
  if (!uses_coverage(term)) {
    emitter.weight = selection.gains;
    return emitter;
  }

  // Beyond a cropped matte there is background too.
  const Box around = emitter.colour[0].box();
  if (overlap(around.y, rows).empty()) return std::nullopt;
  Emitter objects{.gain = std::exchange(emitter.gain, {1, 1, 1})};
  const bool is_shaped = term.threshold > 0 || !source.grade.is_identity();
  objects.colour =
      objects_alone(is_shaped ? emitted(emitter) : emitter.colour, selection.matte.framed(around), rows);
  if (std::holds_alternative<ObjectsInput>(term.matte)) {
    objects.weight =
        each_plane(selection.gains, [&](const Plane& gain) { return over_alpha(gain, selection.matte); });
  }
  return objects;
}

}  // namespace

Plane id_bits(const Plane& plane) { return plane.type() == SampleType::uint32 ? plane : to_float(plane); }

Colour ColourInput::read_straight(Band& band) const {
  return (*decode)({band[channels[0]], band[channels[1]], band[channels[2]]});
}

Colour ColourInput::read(Band& band) const {
  Colour colour = read_straight(band);
  if (alpha)
    colour = each_plane(colour, [&](const Plane& plane) { return times_alpha(plane, band[*alpha]); });
  return channels[0].stream->place(colour, band.rows());
}

Colour WeightInput::read(Band& band) const {
  const auto weigh = [&](size_t c) {
    return to_weight(alpha ? times_alpha(band[channels[c]], band[*alpha]) : band[channels[c]], range);
  };
  return channels[0].stream->place(
      is_one_channel(channels) ? grey(weigh(0)) : Colour{weigh(0), weigh(1), weigh(2)}, band.rows());
}

Selection ObjectsInput::read(Band& band) const {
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
  return {stream.place(grey(selection.matte), band.rows())[0], stream.place(selection.gains, band.rows())};
}

Colour Veil::read(Band& band, const Box& box) const {
  Colour veil;
  if (dirt)
    veil = each_plane(dirt->read(band), [&](const Plane& plane) {
      return one_plus(to_weight(plane).framed(box), dirt_strength);
    });
  if (!protect) return veil;
  const Plane open = one_plus(protect->read(band)[0].framed(box), -1);
  return dirt ? each_plane(veil, [&](const Plane& plane) { return times_alpha(plane, open); }) : grey(open);
}

int Source::margin() const { return std::ranges::any_of(terms, uses_coverage) ? background_reach : 0; }

bool Source::is_grey() const { return std::ranges::all_of(terms, &SourceTerm::is_grey); }

SourceBand Source::read(Band& band, Range rows) const {
  SourceBand result{rows};
  for (const SourceTerm& term : terms) {
    if (auto emitter = read_term(term, *this, band, rows)) result.emitters.push_back(std::move(*emitter));
  }
  if (alpha) result.alpha = alpha->read(band)[0];
  return result;
}

}  // namespace glow
