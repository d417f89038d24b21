#include "shot/choose_veil.h"

#include "base/error.h"
#include "shot/layer_inputs.h"
#include "shot/pixel_facts.h"

namespace glow {
namespace {

/// A file's alpha if that hides anything, else its grey; or a channel of the inputs.
ChannelRef protecting_channel(Inputs& inputs, const std::string& name, ThreadPool& pool) {
  if (names_a_file(name)) {
    const FileLayer matte = picture_in(inputs.open_another(name));
    const ChannelRef grey = want_colour(inputs, matte)[1];
    const auto alpha = want_alpha(inputs, matte);
    if (!alpha) return grey;
    const ProtectIs matte_is = inputs.guesses().settle([&] {
      return is_opaque(*alpha, inputs.geometry().frame, pool) ? ProtectIs::grey : ProtectIs::alpha;
    });
    return matte_is == ProtectIs::alpha ? *alpha : grey;
  }
  for (const InputFile* file : inputs.files()) {
    if (const auto address = file->layers.channel(name, inputs.beauty_in(*file)))
      return inputs.want(*file, *address);
  }
  fail("--protect: '{}' is neither an image file nor a channel; the layers are {}", name,
       inputs.files()[0]->layers.names());
}

}  // namespace

Veil choose_veil(Inputs& inputs, const Look& look, const std::string& protect, ThreadPool& pool) {
  Veil veil{.dirt_strength = look.dirt_strength, .protect_name = protect};
  if (!look.dirt.empty() && look.dirt_strength > 1e-9) {
    const FileLayer dirt = picture_in(inputs.open_another(look.dirt, true));
    veil.dirt = colour_input(inputs, dirt, look);
  }
  if (!protect.empty()) veil.protect = {thrice(protecting_channel(inputs, protect, pool))};
  return veil;
}

}  // namespace glow
