#include "io/cryptomatte.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "io/files.h"

namespace glow {
namespace {

constexpr size_t largest_manifest = size_t{256} << 20;

/// The metadata of one Cryptomatte: the attributes "cryptomatte/KEY/…" of a part.
struct Metadata {
  size_t part;
  std::string prefix;
  Cryptomatte cryptomatte;
};

std::vector<Metadata> find_metadata(const Reader& reader) {
  std::vector<Metadata> found;
  for (size_t part = 0; part < reader.parts().size(); ++part) {
    const auto& text = reader.parts()[part].text;
    for (const auto& [attribute, name] : text) {
      if (!attribute.starts_with("cryptomatte/") || !attribute.ends_with("/name")) continue;
      const std::string prefix = attribute.substr(0, attribute.rfind('/') + 1);
      const auto value = [&](const char* key) {
        return text.contains(prefix + key) ? text.at(prefix + key) : "";
      };
      Cryptomatte cryptomatte{.name = name, .embedded = value("manifest")};
      if (cryptomatte.embedded.empty() && !value("manif_file").empty()) {
        cryptomatte.sidecar = std::filesystem::path(reader.path()).parent_path() / value("manif_file");
      }
      found.push_back({part, prefix, std::move(cryptomatte)});
    }
  }
  return found;
}

/// The two ranks in a layer such as CryptoObject00.
void add_ranks(const Layer& layer, Cryptomatte& cryptomatte) {
  const auto at = [&](size_t channel) { return ChannelAddress{layer.part, channel}; };
  const auto [red, green, blue] = *layer.colour;
  cryptomatte.ranks.push_back({at(red), at(green)});
  if (layer.alpha) cryptomatte.ranks.push_back({at(blue), at(*layer.alpha)});
}

Manifest parse_manifest(std::string_view text, std::string_view source) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object()) fail("{}: the Cryptomatte manifest is not a JSON object in UTF-8", source);
  Manifest manifest;
  for (const auto& [name, value] : json.items()) {
    const std::string digits = value.is_string() ? value.get<std::string>() : "";
    const char* end = digits.data() + digits.size();
    const auto parsed = std::from_chars(digits.data(), end, manifest[name], 16);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      fail("{}: the Cryptomatte manifest has no hexadecimal identifier for '{}'", source, name);
    }
  }
  return manifest;
}

/// MurmurHash3, x86, 32 bits, with seed 0.
uint32_t murmur_hash(std::string_view text) {
  uint32_t hash = 0;
  for (size_t at = 0; at < text.size(); at += 4) {
    const size_t length = std::min<size_t>(4, text.size() - at);
    uint32_t word = 0;
    std::memcpy(&word, &text[at], length);
    hash ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
    if (length == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
  }
  hash ^= static_cast<uint32_t>(text.size());
  hash = (hash ^ hash >> 16) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
  return hash ^ hash >> 16;
}

}  // namespace

std::vector<Cryptomatte> find_cryptomattes(const Reader& reader, const Layers& layers) {
  const std::vector<Metadata> metadata = find_metadata(reader);
  std::vector<Cryptomatte> found;
  for (const Layer& layer : layers.all()) {
    const size_t stem = layer.name.find_last_not_of("0123456789") + 1;
    if (!layer.colour || layer.is_grey() || layer.name.size() < stem + 2) continue;
    Cryptomatte cryptomatte{layer.name.substr(0, layer.name.size() - 2)};
    bool described = false;
    for (const Metadata& entry : metadata) {
      const std::string& name = entry.cryptomatte.name;
      if (cryptomatte.name != name && !cryptomatte.name.ends_with("." + name)) continue;
      if (!cryptomatte.has_manifest())
        cryptomatte = {cryptomatte.name, {}, entry.cryptomatte.embedded, entry.cryptomatte.sidecar};
      described = true;
    }
    if (!described && lower(cryptomatte.name).find("crypto") == std::string::npos) continue;
    const auto known = std::ranges::find(found, cryptomatte.name, &Cryptomatte::name);
    add_ranks(layer, known != found.end() ? *known : found.emplace_back(std::move(cryptomatte)));
  }
  return found;
}

Manifest read_manifest(const Reader& reader, const Cryptomatte& cryptomatte) {
  if (!cryptomatte.embedded.empty()) {
    check_count(reader.path(), std::ssize(cryptomatte.embedded), largest_manifest,
                "bytes of Cryptomatte manifest");
    return parse_manifest(cryptomatte.embedded, reader.path());
  }
  if (cryptomatte.sidecar.empty()) return {};
  return with_context(reader.path() + ": its sidecar manifest", [&] {
    return parse_manifest(read_file(cryptomatte.sidecar, largest_manifest), cryptomatte.sidecar);
  });
}

uint32_t cryptomatte_id(std::string_view name) {
  const uint32_t hash = murmur_hash(name);
  // Identifiers are stored as floats, so they avoid denormals, infinity and NaN.
  const uint32_t exponent = hash >> 23 & 0xff;
  return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23 : hash;
}

std::vector<TextAttribute> embed_sidecars(const Reader& reader) {
  std::vector<TextAttribute> attributes;
  for (const Metadata& entry : find_metadata(reader)) {
    if (entry.cryptomatte.sidecar.empty()) continue;
    // Written anew from what was parsed, so that no other file's content can reach a header this way.
    nlohmann::json json = nlohmann::json::object();
    for (const auto& [name, id] : read_manifest(reader, entry.cryptomatte))
      json[name] = fmt::format("{:08x}", id);
    attributes.push_back({entry.part, entry.prefix + "manifest", json.dump()});
    attributes.push_back({entry.part, entry.prefix + "manif_file", ""});
  }
  return attributes;
}

}  // namespace glow
