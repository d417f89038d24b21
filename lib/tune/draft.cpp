#include "tune/draft.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "look/builtin.h"
#include "look/look_file.h"

namespace glow {
namespace {

/// One glow, with the settings of the whole look.
Look alone(Look look, size_t glow) {
  look.glows = {look.glows.at(glow)};
  return look;
}

/// Whether a built-in look has that very setting, which is then a part of a style and not a user's choice.
bool is_of_a_style(const Setting& setting) {
  static const auto known = [] {
    std::set<std::pair<const Field*, std::string>> all;
    for (const BuiltinLook& builtin : builtin_looks()) {
      const Look look = parse_look_file(builtin.text, builtin.name).look;
      for (size_t glow = 0; glow < look.glows.size(); ++glow) {
        for (const Setting& own : changed_settings(look, glow)) all.emplace(own.field, own.text);
      }
    }
    return all;
  }();
  return known.contains({setting.field, setting.text});
}

/// A built-in look on the source that a user has chosen for `like`, on the page or by `options`.
Look restyled(const std::string& builtin, const Look& like, std::span<const Setting> options) {
  std::vector<Setting> source = changed_settings(like, 0);
  std::erase_if(source, [&](const Setting& setting) {
    return setting.field->group != what_glows ||
           (is_of_a_style(setting) && !std::ranges::contains(options, setting.field, &Setting::field));
  });
  return with_settings(parse_builtin_look(builtin).look, source);
}

Look without(const Look& look, const Field& field) {
  Look rest;
  for (const Setting& setting : changed_settings(look, 0, IdleSettings::kept)) {
    if (setting.field == &field) continue;
    // Not by with_settings(), which would refuse those that are idle without that field.
    setting.term ? (rest.glows[0].source.*setting.field->terms).push_back(*setting.term)
                 : setting.field->set(rest, 0, setting.text);
  }
  return rest;
}

/// A term that stays keeps the tint and the threshold that its line cannot show.
std::vector<Setting> terms_from(std::string_view lines, const Field& field, std::span<const Term> before) {
  std::vector<Setting> settings;
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    Term term = parse_term(line);
    if (const auto same = std::ranges::find(before, term.name, &Term::name); same != before.end())
      term = {term.name, term.gain, same->tint, same->threshold};
    settings.push_back({.field = &field, .origin = std::string(field.name), .term = term});
  }
  return settings;
}

/// No settings give `field` its default.
void apply(Look& look, size_t glow, const Field& field, std::span<const Setting> settings) {
  Look edited =
      settings.empty() ? without(alone(look, glow), field) : with_settings(alone(look, glow), settings);
  if (field.kind == Field::Kind::flag) check_conflicts(changed_settings(edited, 0), edited);
  look.glows[glow] = edited.glows[0];
  edited.glows = std::move(look.glows);
  look = std::move(edited);
}

}  // namespace

Look Draft::audible() const {
  Look heard = look;
  heard.glows.clear();
  for (size_t glow = 0; glow < look.glows.size(); ++glow) {
    if (!muted[glow]) heard.glows.push_back(look.glows[glow]);
  }
  if (heard.glows.empty()) heard.glows.push_back({.source = look.glows[0].source, .strength = 0.0});
  return heard;
}

void Draft::set(size_t glow, const Field& field, const std::string& text) {
  std::vector<Setting> settings;
  if (field.terms) {
    settings = terms_from(text, field, look.glows.at(glow).source.*field.terms);
  } else if (!trim(text).empty()) {
    settings.push_back({&field, std::string(trim(text)), std::string(field.name)});
  }
  apply(look, glow, field, settings);
}

void Draft::toggle(size_t glow, const Field& field, const std::string& name) {
  std::vector<Term> terms = look.glows.at(glow).source.*field.terms;
  if (std::erase_if(terms, [&](const Term& term) { return term.name == name; }) == 0) terms.push_back({name});
  std::vector<Setting> settings;
  settings.reserve(terms.size());
  for (const Term& term : terms)
    settings.push_back({.field = &field, .origin = std::string(field.name), .term = term});
  apply(look, glow, field, settings);
}

void Draft::add(const std::string& builtin, size_t like, std::span<const Setting> options) {
  LookFile stack{.look = look};
  stack.append({.look = restyled(builtin, alone(look, like), options)}, builtin, {});
  look = std::move(stack.look);
  muted.resize(look.glows.size());
}

void Draft::remove(size_t glow) {
  if (look.glows.size() == 1) fail_usage("a look needs one glow at least");
  look.glows.erase(look.glows.begin() + static_cast<ptrdiff_t>(glow));
  muted.erase(muted.begin() + static_cast<ptrdiff_t>(glow));
}

void Draft::replace(const std::string& builtin, size_t like, std::span<const Setting> options) {
  Look next = restyled(builtin, alone(look, like), options);
  next.pad = look.pad;
  next.cells = look.cells;
  look = std::move(next);
  muted.assign(look.glows.size(), false);
}

std::string value_of(const Field& field, const Look& look, size_t glow) {
  if (!field.terms) return field.get(look, glow);
  std::vector<std::string> lines;
  for (const Term& term : look.glows[glow].source.*field.terms) lines.push_back(to_text(term));
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace glow
