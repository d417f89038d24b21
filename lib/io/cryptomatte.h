#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/layers.h"
#include "io/writer.h"

namespace glow {

/// Identifiers, as the bits of their floats, by name.
using Manifest = std::map<std::string, uint32_t>;

/// One kind of Cryptomatte in a file, such as its objects or its materials.
struct Cryptomatte {
  struct Rank {
    ChannelAddress ids;
    ChannelAddress coverage;
  };

  std::string name;
  std::vector<Rank> ranks;
  /// The manifest's JSON, or else the path of a file that holds it, or neither.
  std::string embedded;
  std::string sidecar;
  /// Each view of a stereo pair has a Cryptomatte of its own, under the same name.
  std::string view;

  bool has_manifest() const { return !embedded.empty() || !sidecar.empty(); }
};

/// Those whose ranks are in the file, with or without metadata, in any of its parts.
std::vector<Cryptomatte> find_cryptomattes(const Reader& reader, const Layers& layers);

/// Empty where there is none. Throws for one that is damaged or cannot be read.
Manifest read_manifest(const Reader& reader, const Cryptomatte& cryptomatte);

uint32_t cryptomatte_id(std::string_view name);

/// The files that hold the manifests which the header does not.
std::vector<std::string> sidecars_of(const Reader& reader);

/// Attributes that put the file's sidecar manifests into its header, for a copy in another folder.
std::vector<TextAttribute> embed_sidecars(const Reader& reader);

}  // namespace glow
