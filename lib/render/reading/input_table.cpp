#include "render/reading/input_table.h"

namespace glow {

template <class Key, class Function>
InputId InputTable::find_or_add(std::map<Key, InputId>& known, const Key& key, const Function& make) {
  const auto [entry, is_new] = known.try_emplace(key, inputs.size());
  if (is_new) inputs.emplace_back(make());
  return entry->second;
}

InputId InputTable::colour(const Picture& picture, AlphaUse use) {
  const bool has_alpha = picture.alpha && use != AlphaUse::none;
  const bool is_straight = has_alpha && (use == AlphaUse::straight || picture.is_straight);
  const bool is_multiplied_in_codes = has_alpha && !is_straight && is_coded(picture.type) &&
                                      space_ == Space::linear && !picture.space.is_linear();
  const auto alpha = is_straight || is_multiplied_in_codes ? picture.alpha : std::nullopt;

  return find_or_add(colours_, {picture.colour, alpha, is_straight, picture.space.name()}, [&] {
    ColourSpace working = space_ == Space::stored ? picture.space : working_space(beauty_.space, space_);
    // A picture that names its primaries is converted to the beauty's, even where those are only assumed.
    if (space_ == Space::linear && picture.colour != beauty_.colour) working.primaries = working.gamut();
    return ColourInput{
        picture.colour, std::make_shared<Recolour>(picture.space, picture.type, working), alpha,
        is_multiplied_in_codes ? std::make_shared<Recolour>(working, SampleType::float32, picture.space)
                               : nullptr};
  });
}

InputId InputTable::weight(const WeightInput& weight) {
  return find_or_add(weights_, {weight.channels, weight.alpha, weight.range, weight.must_be_a_matte},
                     [&] { return weight; });
}

InputId InputTable::objects(const ObjectSet& set, const std::map<uint32_t, Rgb>& gains) {
  return find_or_add(objects_, {set.ranks[0].ids, gains}, [&] {
    ObjectsInput input{set.ranks, std::make_shared<IdTable>(gains)};
    // With many thresholds, the objects of each are in few bands, and it pays to skip the others.
    if (set.gains.size() > 4 && gains.size() <= 64)
      std::ranges::copy(std::views::keys(gains), std::back_inserter(input.few_ids));
    return input;
  });
}

}  // namespace glow
