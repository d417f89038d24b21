#pragma once

#include "job/inputs.h"
#include "job/source.h"

// From a layer of a file to the channels that bands will decode.
namespace glow {

/// The file's one colour layer.
FileLayer picture_in(const InputFile& file);

ChannelRefs want_colour(Inputs& inputs, const FileLayer& from);
std::optional<ChannelRef> want_alpha(Inputs& inputs, const FileLayer& from);
inline ChannelRefs thrice(const ChannelRef& channel) { return {channel, channel, channel}; }

/// In the working space.
ColourInput colour_input(Inputs& inputs, const FileLayer& from, const Look& look, bool premultiply);

/// `premultiply` applies an alpha that the file stores unassociated.
ColourInput beauty_colour(Inputs& inputs, const Look& look, bool premultiply);

}  // namespace glow
