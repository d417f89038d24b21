#include "shot/layer_inputs.h"

#include "base/error.h"

namespace glow {

ChannelRefs want_colour(Inputs& inputs, const FileLayer& from) {
  if (!from.layer->colour) fail("{}: has neither R, G and B nor one grey channel", from.title());
  ChannelRefs channels;
  for (size_t c = 0; c < 3; ++c)
    channels[c] = inputs.want(*from.file, {from.layer->part, (*from.layer->colour)[c]});
  return channels;
}

std::optional<ChannelRef> want_alpha(Inputs& inputs, const FileLayer& from) {
  if (!from.layer->alpha) return std::nullopt;
  return inputs.want(*from.file, {from.layer->part, *from.layer->alpha});
}

ColourInput colour_input(Inputs& inputs, const FileLayer& from, const Look& look, AlphaUse use) {
  const ChannelRefs channels = want_colour(inputs, from);
  const ColourSpace stored = inputs.stored_space(from);
  const ColourSpace working = inputs.working_space(from, look);
  ColourInput input{channels, std::make_shared<Recolour>(stored, from.type(), working)};
  if (use == AlphaUse::none || !from.layer->alpha) return input;
  const bool is_straight = use == AlphaUse::straight || from.part().unassociated_alpha;
  const bool is_in_codes =
      !is_straight && is_coded(from.type()) && look.space == Space::linear && !stored.is_linear();
  if (is_straight || is_in_codes) input.alpha = want_alpha(inputs, from);
  if (is_in_codes) input.encode = std::make_shared<Recolour>(working, SampleType::float32, stored);
  return input;
}

FileLayer picture_in(const InputFile& file) {
  const Layer* layer = file.layers.main("a file of one layer");
  if (!layer) fail("{}: has no colour layer; its layers are {}", file.reader->path(), file.layers.names());
  return {&file, layer};
}

ColourInput beauty_colour(Inputs& inputs, const Look& look, bool alpha_is_data) {
  return colour_input(inputs, inputs.beauty(), look, alpha_is_data ? AlphaUse::none : AlphaUse::as_stored);
}

}  // namespace glow
