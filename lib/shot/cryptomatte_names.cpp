#include "shot/cryptomatte_names.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "io/cryptomatte.h"
#include "render/reading/pixel_facts.h"

namespace glow {
namespace {

/// One of a file's Cryptomattes, such as that of objects or of materials, and what is chosen in it so far.
struct Kind {
  const InputFile* file;
  Cryptomatte cryptomatte;
  Manifest manifest;
  /// The same, in a form that is quick to search by wildcard.
  std::vector<std::pair<std::string, uint32_t>> entries;
  /// Why it cannot be used, or its manifest read.
  std::string fault;
  ObjectSet chosen;
};

class Chooser {
 public:
  Chooser(Inputs& inputs, const ObjectNames& names, int frame, ThreadPool& pool)
      : inputs_(inputs), names_(names), frame_(frame), pool_(pool) {}

  NamedObjects choose() {
    std::vector<Kind> kinds = find_kinds();
    std::vector<const Term*> unmatched;
    for (const Term& term : names_.terms) {
      if (!choose_from_manifests(kinds, term)) unmatched.push_back(&term);
    }
    for (Kind& kind : kinds) {
      if (kind.manifest.empty() && !unmatched.empty()) choose_from_pixels(kind, unmatched);
    }
    for (const Term* term : unmatched) report_unmatched(kinds, term->name);

    for (Kind& kind : kinds) {
      if (kind.chosen.gains.empty()) continue;
      check_ranks(kind);
      chosen_.sets.push_back({kind.cryptomatte.name, want_ranks(kind), std::move(kind.chosen.gains)});
    }
    chosen_.uses_mask = kinds[0].file == inputs_.mask();
    return std::move(chosen_);
  }

  std::string name_at(int x, int y) {
    const Kind kind = std::move(find_kinds()[0]);
    check_ranks(kind);
    if (!kind.fault.empty()) fail("{}", kind.fault);
    // Ranks are in order of coverage.
    const ChannelRef ids = inputs_.want(*kind.file, kind.cryptomatte.ranks[0].ids);
    const Box& own = kind.file->reader->parts()[kind.cryptomatte.ranks[0].ids.part].display;
    const int column = static_cast<int>(int64_t{x} * own.width() / inputs_.geometry().display.width());
    const int row = ids.stream->own_rows({y, y + 1}).begin;
    Band band({y, y + 1});
    const uint32_t id =
        id_bits(band[ids].framed({{column, column + 1}, {row, row + 1}})).row<uint32_t>(row)[0];
    if (id == 0) fail("there is no object at that place");
    const auto found = std::ranges::find(kind.entries, id, [](const auto& entry) { return entry.second; });
    if (found == kind.entries.end())
      fail("{}: no manifest gives that object's name, so it has to be typed", kind.file->reader->path());
    return found->first;
  }

 private:
  std::vector<ObjectsInput::RankRefs> want_ranks(const Kind& kind) {
    std::vector<ObjectsInput::RankRefs> ranks;
    ranks.reserve(kind.cryptomatte.ranks.size());
    for (const auto& rank : kind.cryptomatte.ranks) {
      ranks.push_back({inputs_.want(*kind.file, rank.ids), inputs_.want(*kind.file, rank.coverage)});
    }
    return ranks;
  }

  /// The Cryptomattes of the first file that has any, in the beauty's stereo view. Those of the beauty's view
  /// layer come first, and among them the one of objects.
  std::vector<Kind> find_kinds() {
    std::vector<Kind> kinds;
    for (const InputFile* file : inputs_.files()) {
      for (Cryptomatte& cryptomatte : find_cryptomattes(*file->reader, file->layers))
        kinds.push_back({file, std::move(cryptomatte)});
      if (!kinds.empty()) break;
    }
    if (kinds.empty()) {
      const InputFile& file = *inputs_.files()[0];
      fail("{}: has no Cryptomatte for {}; its layers are {}", file.reader->path(), names_.option,
           file.layers.names());
    }
    std::ranges::stable_partition(
        kinds, [](const Kind& kind) { return lower(kind.cryptomatte.name).ends_with("object"); });
    const Layers::Meaning beauty = inputs_.beauty().file->layers.meaning(*inputs_.beauty().layer);
    std::ranges::stable_partition(
        kinds, [&](const Kind& kind) { return kind.cryptomatte.name.starts_with(beauty.group + "."); });
    const bool has_own_view =
        std::ranges::any_of(kinds, [&](const Kind& kind) { return kind.cryptomatte.view == beauty.view; });
    const std::string view = has_own_view ? beauty.view : kinds[0].cryptomatte.view;
    std::erase_if(kinds, [&](const Kind& kind) {
      return !kind.cryptomatte.view.empty() && kind.cryptomatte.view != view;
    });
    for (Kind& kind : kinds) {
      try {
        kind.manifest = read_manifest(*kind.file->reader, kind.cryptomatte);
        kind.entries.assign(kind.manifest.begin(), kind.manifest.end());
      } catch (const Error& error) {
        // Names typed in full need no manifest.
        kind.fault = error.what();
      }
    }
    return kinds;
  }

  static void check_ranks(const Kind& kind) {
    for (const auto& [ids, coverage] : kind.cryptomatte.ranks) {
      if (kind.file->reader->parts()[ids.part].channels[ids.channel].type == SampleType::half) {
        fail(
            "{}: the Cryptomatte {} is stored as half, which destroys its identifiers; save it as 32-bit "
            "float",
            kind.file->reader->path(), kind.cryptomatte.name);
      }
    }
  }

  static std::vector<uint32_t> listed_ids(const Kind& kind, const std::string& pattern, bool literal) {
    if (const auto found = kind.manifest.find(pattern); found != kind.manifest.end()) return {found->second};
    std::vector<uint32_t> ids;
    if (literal || !pattern.contains('*')) return ids;
    // Names are in order, so those that start as the pattern does lie together.
    const std::string_view start = std::string_view(pattern).substr(0, pattern.find('*'));
    const auto start_of = [&](const auto& entry) {
      return std::string_view(entry.first).substr(0, start.size());
    };
    const std::string_view longest = std::ranges::max(split(pattern, '*'), {}, &std::string_view::size);
    for (const auto& [name, id] : std::ranges::equal_range(kind.entries, start, {}, start_of)) {
      if (name.contains(longest) && matches_wildcard(pattern, name)) ids.push_back(id);
    }
    return ids;
  }

  /// What is left of a pattern such as "material:neon*" if it names this kind, else the whole pattern.
  static std::string pattern_for(const Kind& kind, const std::string& pattern) {
    const size_t colon = pattern.find(':');
    const bool names_kind = colon != std::string::npos && colon > 0 && !kind.manifest.contains(pattern) &&
                            lower(kind.cryptomatte.name).ends_with(lower(pattern.substr(0, colon)));
    return names_kind ? pattern.substr(colon + 1) : pattern;
  }

  /// In one kind only: an object that also matched by its material would count twice.
  bool choose_from_manifests(std::vector<Kind>& kinds, const Term& term) {
    for (const bool literal : {true, false}) {
      const Kind* taken = nullptr;
      for (Kind& kind : kinds) {
        const auto ids = listed_ids(kind, pattern_for(kind, term.name), literal);
        if (ids.empty()) continue;
        if (taken) {
          chosen_.notes.push_back(
              fmt::format("'{0}' is taken from {1}; for its match in {2}, write '{2}:{0}'", term.name,
                          taken->cryptomatte.name, kind.cryptomatte.name));
          continue;
        }
        for (const uint32_t id : ids) kind.chosen.choose(id, term, frame_);
        taken = &kind;
      }
      if (taken) return true;
    }
    return false;
  }

  /// With no manifest, only the pixels can tell whether a name is there. Removes the terms that are.
  void choose_from_pixels(Kind& kind, std::vector<const Term*>& terms) {
    check_ranks(kind);
    const auto id_of = [&](const Term* term) { return cryptomatte_id(pattern_for(kind, term->name)); };
    std::set<uint32_t> wanted;
    for (const Term* term : terms) wanted.insert(id_of(term));
    std::vector<ChannelRef> channels;
    for (const auto& rank : want_ranks(kind)) channels.push_back(rank.ids);
    const IdsFound found = find_ids(channels, wanted, inputs_.geometry().frame, pool_);
    std::erase_if(terms, [&](const Term* term) {
      if (found.wanted.contains(id_of(term))) kind.chosen.choose(id_of(term), *term, frame_);
      return found.wanted.contains(id_of(term));
    });
  }

  void report_unmatched(const std::vector<Kind>& kinds, const std::string& pattern) const {
    const std::string& path = kinds[0].file->reader->path();
    for (const Kind& kind : kinds) {
      if (!kind.fault.empty() && (!names_.allow_unmatched || pattern.contains('*'))) {
        fail("{}; without it '{}' matches nothing", kind.fault, pattern);
      }
    }
    const bool has_manifest =
        std::ranges::any_of(kinds, [](const Kind& kind) { return kind.cryptomatte.has_manifest(); });
    if (!has_manifest && pattern.contains('*')) {
      fail(
          "{}: its Cryptomatte has no manifest in its metadata, so '{}' matches nothing; give each name in "
          "full",
          path, pattern);
    }
    if (names_.allow_unmatched) return;
    std::vector<std::string> names;
    for (const Kind& kind : kinds) {
      for (const auto& [name, id] : kind.entries) names.push_back(name);
    }
    std::string stem = pattern;
    std::erase(stem, '*');
    fail("{}: '{}' matches no Cryptomatte name; {} (or use --allow-unmatched)", path, pattern,
         has_manifest ? "the nearest are " + list_names(nearest_names(stem, names, 5))
                      : "there is no manifest to list them from");
  }

  Inputs& inputs_;
  const ObjectNames& names_;
  int frame_;
  ThreadPool& pool_;
  NamedObjects chosen_;
};

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view name) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  for (size_t at = 0;;) {
    name.remove_prefix(at + star);
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) return name.ends_with(pattern);
    at = name.find(pattern.substr(0, star));
    if (at == std::string_view::npos) return false;
  }
}

std::string object_at(Inputs& inputs, int x, int y, ThreadPool& pool) {
  return Chooser(inputs, {.option = "choosing objects"}, 0, pool).name_at(x, y);
}

NamedObjects objects_by_name(Inputs& inputs, const ObjectNames& names, int frame, ThreadPool& pool) {
  return Chooser(inputs, names, frame, pool).choose();
}

}  // namespace glow
