#pragma once

#include "shot/inputs.h"
#include "shot/source.h"

// From a layer of a file to the channels that bands will decode.
namespace glow {

/// The file's one colour layer.
FileLayer picture_in(const InputFile& file);

ChannelRefs want_colour(Inputs& inputs, const FileLayer& from);
std::optional<ChannelRef> want_alpha(Inputs& inputs, const FileLayer& from);
inline ChannelRefs thrice(const ChannelRef& channel) { return {channel, channel, channel}; }

/// What a layer's alpha has to do with its colour.
enum class AlphaUse { none, straight, as_stored };

/// In the working space, and premultiplied.
ColourInput colour_input(Inputs& inputs, const FileLayer& from, const Look& look,
                         AlphaUse use = AlphaUse::as_stored);

ColourInput beauty_colour(Inputs& inputs, const Look& look, bool alpha_is_data);

}  // namespace glow
