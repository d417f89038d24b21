#pragma once

#include "render/reading/pictures.h"

namespace glow {

/// Makes the inputs of a frame out of pictures. Asking twice for the same gives the same InputId, which is
/// how the Plan comes to see that two glows have one source.
class InputTable {
 public:
  /// What a picture's alpha has to do with its colour.
  enum class AlphaUse { as_stored, straight, none };

  InputTable(const Picture& beauty, Space space) : beauty_(beauty), space_(space) {}

  /// In the working space, and premultiplied.
  InputId colour(const Picture& picture, AlphaUse use = AlphaUse::as_stored);
  InputId weight(const WeightInput& weight);
  /// Those of `set` that have these `gains`.
  InputId objects(const ObjectSet& set, const std::map<uint32_t, Rgb>& gains);

  InputList inputs;

 private:
  template <class Key, class Function>
  InputId find_or_add(std::map<Key, InputId>& known, const Key& key, const Function& make);

  const Picture& beauty_;
  Space space_;
  std::map<std::tuple<ChannelRefs, std::optional<ChannelRef>, bool, std::string>, InputId> colours_;
  std::map<std::tuple<ChannelRefs, std::optional<ChannelRef>, std::optional<Interval>, std::string>, InputId>
      weights_;
  std::map<std::pair<ChannelRef, std::map<uint32_t, Rgb>>, InputId> objects_;
};

}  // namespace glow
