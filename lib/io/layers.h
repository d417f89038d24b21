#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/reader.h"

namespace glow {

/// Channels of one part that belong together.
struct Layer {
  /// What stands before the channels' last dot, else the part's name, else their letters, such as "RGBA".
  std::string name;
  /// The channels' names have no dot.
  bool is_bare = false;
  size_t part = 0;
  std::vector<size_t> channels;
  /// Red, green and blue, or one grey channel three times.
  std::optional<std::array<size_t, 3>> colour;
  std::optional<size_t> alpha;

  bool is_grey() const { return colour && (*colour)[0] == (*colour)[1]; }
};

struct ChannelAddress {
  size_t part;
  size_t channel;
};

/// A file's layers, and the search for them under every renderer's names. The finders give null where there
/// is no such layer, and throw an Error that lists the candidates where there are several.
class Layers {
 public:
  /// A name in pieces: "View.001.Emit.left" is the group "View.001", the role "emit" and the view "left".
  struct Meaning {
    std::string group;
    std::string role;
    std::string view;
    /// The name without its view.
    std::string stem;
  };

  explicit Layers(const Reader& reader);

  Meaning meaning(const Layer& layer) const;
  /// From now on, where a name could mean several layers, it means the one in this view of a stereo pair.
  void prefer(std::string view) { view_ = std::move(view); }

  const std::vector<Layer>& all() const { return layers_; }
  /// For a message.
  std::string names() const;

  /// By its whole name, its part's name or the end of its name, whatever the letter case.
  const Layer* named(std::string_view name) const;
  /// The picture. `option` is what a user can choose one with.
  const Layer* main(std::string_view option) const;
  /// The emission pass that belongs with `beauty`, which may be null.
  const Layer* emission(const Layer* beauty) const;
  const Layer* object_index(const Layer* beauty) const;
  const Layer* depth(const Layer* beauty) const;
  /// By a channel's whole name, by its last letter in `preferred` (which may be null), or by a grey layer's
  /// name.
  std::optional<ChannelAddress> channel(std::string_view name, const Layer* preferred) const;

 private:
  using Candidates = std::vector<const Layer*>;
  template <class Predicate>
  Candidates where(const Predicate& predicate) const;
  const Layer* only(Candidates candidates, std::string_view what, std::string_view option) const;
  const Layer* pass(std::string_view roles, const Layer* beauty, std::string_view what,
                    std::string_view option) const;

  const Reader& reader_;
  std::vector<Layer> layers_;
  std::string view_;
};

/// 0 to 3 for a channel whose name ends in R, G, B or A, in any usual spelling.
std::optional<size_t> component_of(std::string_view channel_name);

}  // namespace glow
