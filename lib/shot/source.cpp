#include "shot/source.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "render/survey.h"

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
  const RgbPlanes weight = std::get<WeightInput>(term.matte).read(band);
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
  objects.colour = objects_alone(is_shaped ? emitted({&emitter, 1}, around) : emitter.colour,
                                 selection.matte.framed(around), rows);
  if (std::holds_alternative<ObjectsInput>(term.matte)) {
    objects.weight =
        each_plane(selection.gains, [&](const Plane& gain) { return over_alpha(gain, selection.matte); });
  }
  return objects;
}

Emitter sum_of(std::span<const Emitter> emitters, Range rows) {
  Range columns;
  for (const Emitter& emitter : emitters) {
    const Range own = emitter.colour[0].box().x;
    if (!own.empty()) columns = columns.empty() ? own : hull(columns, own);
  }
  return {emitted(emitters, {columns, rows})};
}

}  // namespace

RgbPlanes ColourInput::read_own(Band& band) const {
  const RgbPlanes stored{band[channels[0]], band[channels[1]], band[channels[2]]};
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
  RgbPlanes colour = read_own(band);
  if (is_straight() && !is_opaque(band[*alpha], 0))
    colour = each_plane(colour, [&](const Plane& plane) { return times_alpha(plane, band[*alpha]); });
  return channels[0].stream->place(colour, band.rows());
}

RgbPlanes WeightInput::read(Band& band) const {
  const auto weigh = [&](size_t c) {
    return to_weight(alpha ? times_alpha(band[channels[c]], band[*alpha]) : band[channels[c]], range);
  };
  return channels[0].stream->place(
      is_one_channel(channels) ? grey(weigh(0)) : RgbPlanes{weigh(0), weigh(1), weigh(2)}, band.rows());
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
  return {stream.place(grey(selection.matte), band.rows())[0], stream.place(selection.gains, band.rows())};
}

void Veil::read(Band& band, const Box& box, SourceBand& target) const {
  if (protect) {
    const Plane matte = protect->read(band)[0].framed(box);
    if (const float highest = largest_magnitude(matte); highest > brightest_matte)
      fail("--protect: {} reaches {:.3g}, so it is not a matte, which runs from 0 to 1", protect_name,
           highest);
    target.unprotected = one_plus(matte, -1);
    target.veil = grey(target.unprotected);
  }
  if (!dirt) return;
  if (!protect) target.unprotected = Plane::filled(1, box);
  target.veil = each_plane(dirt->read(band), [&](const Plane& plane) {
    const Plane lit = one_plus(to_weight(plane).framed(box), dirt_strength);
    return protect ? times_alpha(lit, target.unprotected) : lit;
  });
}

int Source::margin() const { return std::ranges::any_of(terms, uses_coverage) ? background_reach : 0; }

bool Source::is_grey() const { return std::ranges::all_of(terms, &SourceTerm::is_grey); }

SourceBand Source::read(Band& band, Range rows) const {
  SourceBand result{rows};
  for (const SourceTerm& term : terms) {
    if (auto emitter = read_term(term, *this, band, rows)) result.emitters.push_back(std::move(*emitter));
    // Each holds planes of its own, so many are added up as they come.
    if (constexpr size_t most_held = 8; result.emitters.size() > most_held)
      result.emitters = {sum_of(result.emitters, rows)};
  }
  if (alpha) result.alpha = alpha->read(band)[0];
  return result;
}

}  // namespace glow
