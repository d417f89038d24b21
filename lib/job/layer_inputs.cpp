#include "job/layer_inputs.h"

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

ColourInput colour_input(Inputs& inputs, const FileLayer& from, const Look& look, bool premultiply) {
  const ChannelRefs channels = want_colour(inputs, from);
  return {
      channels,
      std::make_shared<Recolour>(inputs.stored_space(from), from.type(), inputs.working_space(from, look)),
      premultiply ? want_alpha(inputs, from) : std::nullopt};
}

FileLayer picture_in(const InputFile& file) {
  const Layer* layer = file.layers.main("a file of one layer");
  if (!layer) fail("{}: has no colour layer; its layers are {}", file.reader->path(), file.layers.names());
  return {&file, layer};
}

ColourInput beauty_colour(Inputs& inputs, const Look& look, bool premultiply) {
  return colour_input(inputs, inputs.beauty(), look,
                      premultiply && inputs.beauty().part().unassociated_alpha);
}

}  // namespace glow
