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
struct Attributes {
  size_t part;
  std::string prefix;
  Cryptomatte cryptomatte;
};

std::vector<Attributes> find_metadata(const Reader& reader) {
  std::vector<Attributes> found;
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

/// Identifiers are stored as floats, so they avoid denormals, infinity and NaN. Cycles lists them without.
uint32_t as_stored(uint32_t hash) {
  const uint32_t exponent = hash >> 23 & 0xff;
  return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23 : hash;
}

std::optional<uint32_t> parse_id(std::string_view digits) {
  uint32_t hash = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16);
  return error == std::errc() && end == digits.data() + digits.size() ? std::optional(as_stored(hash))
                                                                      : std::nullopt;
}

/// Cycles writes {"NAME":"ID",…} and escapes nothing. Empty unless every name, as it stands, has its own
/// hash.
Manifest parse_unescaped(std::string_view text) {
  constexpr std::string_view between = R"(":")";
  constexpr size_t digits = 8;
  Manifest manifest;
  if (!text.starts_with(R"({")")) return {};
  text.remove_prefix(2);
  for (size_t at = text.find(between); at != std::string_view::npos; at = text.find(between, at + 1)) {
    const std::string_view name = text.substr(0, at);
    const std::string_view rest = text.substr(at + between.size());
    const auto id = parse_id(rest.substr(0, digits));
    if (!id || rest.size() < digits + 2) continue;
    if (*id != cryptomatte_id(name)) return {};
    manifest[std::string(name)] = *id;
    if (rest.substr(digits) == R"("})") return manifest;
    text = rest.substr(std::min(digits + 3, rest.size()));
    at = 0;
  }
  return {};
}

Manifest parse_manifest(std::string_view text, std::string_view source) {
  Manifest manifest = parse_unescaped(text);
  if (!manifest.empty()) return manifest;
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object()) fail("{}: the Cryptomatte manifest is not a JSON object in UTF-8", source);
  for (const auto& [name, value] : json.items()) {
    const auto id = parse_id(value.is_string() ? value.get<std::string>() : "");
    if (!id) fail("{}: the Cryptomatte manifest has no hexadecimal identifier for '{}'", source, name);
    manifest[name] = *id;
  }
  return manifest;
}

}  // namespace

std::vector<Cryptomatte> find_cryptomattes(const Reader& reader, const Layers& layers) {
  const std::vector<Attributes> metadata = find_metadata(reader);
  std::vector<Cryptomatte> found;
  for (const Layer& layer : layers.all()) {
    const Layers::Meaning meaning = layers.meaning(layer);
    const std::string& rank = meaning.stem;
    if (!layer.colour || layer.is_grey() || rank.size() < rank.find_last_not_of("0123456789") + 3) continue;
    Cryptomatte cryptomatte{.name = rank.substr(0, rank.size() - 2), .view = meaning.view};
    bool described = false;
    for (const Attributes& entry : metadata) {
      const std::string& name = entry.cryptomatte.name;
      if (cryptomatte.name != name && !cryptomatte.name.ends_with("." + name)) continue;
      if (!cryptomatte.has_manifest())
        cryptomatte = {
            cryptomatte.name, {}, entry.cryptomatte.embedded, entry.cryptomatte.sidecar, meaning.view};
      described = true;
    }
    if (!described && !lower(cryptomatte.name).contains("crypto")) continue;
    const auto known = std::ranges::find_if(found, [&](const Cryptomatte& other) {
      return other.name == cryptomatte.name && other.view == cryptomatte.view;
    });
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

uint32_t cryptomatte_id(std::string_view name) { return as_stored(murmur_hash(name)); }

std::vector<std::string> sidecars_of(const Reader& reader) {
  std::vector<std::string> paths;
  for (const Attributes& entry : find_metadata(reader)) {
    if (!entry.cryptomatte.sidecar.empty()) paths.push_back(entry.cryptomatte.sidecar);
  }
  return paths;
}

std::vector<TextAttribute> embed_sidecars(const Reader& reader) {
  std::vector<TextAttribute> attributes;
  for (const Attributes& entry : find_metadata(reader)) {
    if (entry.cryptomatte.sidecar.empty()) continue;
    // Written anew from what was parsed, so that no other file's content can reach a header this way.
    nlohmann::json json = nlohmann::json::object();
    for (const auto& [name, id] : read_manifest(reader, entry.cryptomatte))
      json[to_utf8(name)] = fmt::format("{:08x}", id);
    attributes.push_back({entry.part, entry.prefix + "manifest", json.dump()});
    attributes.push_back({entry.part, entry.prefix + "manif_file", ""});
  }
  return attributes;
}

}  // namespace glow
