#include "look/look_file.h"

#include "base/text.h"
#include "look/builtin.h"
#include "look/toml_text.h"

namespace glow {
namespace {

Term read_term(const toml::table& table, std::string_view source) {
  Term term;
  for (const auto& entry : table) {
    with_context(place(source, entry.first.source()), [&] {
      const std::string text = option_text(entry.second);
      switch (parse_choice(entry.first.str(), "name|gain|tint|threshold")) {
        case 0: term.name = text; break;
        case 1: term.gain = Animated::parse(text); break;
        case 2: term.tint = parse_tint(text); break;
        default: term.threshold = parse_number(text, 0, 1e30);
      }
    });
  }
  if (term.name.empty()) fail_usage("{}: this term has no name", place(source, table.source()));
  return term;
}

Setting read_setting(const Field& field, const toml::node& node, std::string_view source) {
  Setting setting{&field, "", fmt::format("{}: {}", place(source, node.source()), field.name)};
  if (field.terms && node.is_table()) {
    setting.term = read_term(*node.as_table(), source);
  } else {
    setting.text = with_context(setting.origin, [&] { return option_text(node); });
  }
  return setting;
}

/// The settings among a table's keys, in which those in the list `others` are passed over.
std::vector<Setting> read_settings(const toml::table& table, std::string_view others,
                                   std::string_view source) {
  std::vector<Setting> settings;
  for (const auto& [key, node] : table) {
    const std::string_view name = key.str();
    if (is_listed(others, name)) continue;
    const Field& field = *with_context(place(source, key.source()), [&] { return &find_field(name); });
    if (field.terms && node.is_array()) {
      for (const toml::node& item : *node.as_array()) settings.push_back(read_setting(field, item, source));
    } else {
      settings.push_back(read_setting(field, node, source));
    }
  }
  return settings;
}

/// A file that states no version was written for the first, unless it has what only the second does.
int version_of(const toml::table& table, std::string_view source) {
  const bool needs_second = table.contains("base") || table.contains("glow");
  const toml::node* stated = table.get("version");
  if (!stated) return needs_second ? 2 : 1;
  return with_context(place(source, stated->source()) + ": version", [&] {
    const int version = parse_integer(option_text(*stated), 1);
    if (version > look_format_version)
      fail_usage("{} needs a newer glowtool; this one reads up to {}", version, look_format_version);
    if (version == 1 && needs_second) fail_usage("1 has neither base nor [[glow]]; make it 2");
    return version;
  });
}

/// Writes in each default of version 1 that has since changed, unless the file has a value of its own. A
/// release that changes a default adds the old one here.
void migrate_from_version_1(toml::table& table) {
  table.insert("edge", "mirror");
  table.insert("recover", 0);
}

LookFile base_of(const toml::table& table, std::string_view source, const BaseLoader& load_base) {
  const toml::node* base = table.get("base");
  if (!base) return {};
  return with_context(place(source, base->source()) + ": base", [&] {
    if (base->value_or(std::string()).empty()) fail_usage("expected the name of a look, in quotes");
    return load_base(option_text(*base));
  });
}

LookFile read_stack(const toml::table& table, std::string_view source, const BaseLoader& load_base) {
  const toml::node& glows = *table.get("glow");
  if (!glows.is_array_of_tables())
    fail_usage("{}: start each glow with [[glow]]", place(source, glows.source()));
  if (const toml::node* base = table.get("base"))
    fail_usage("{}: base: belongs under a [[glow]]", place(source, base->source()));
  const std::vector<Setting> shared = read_settings(table, "version,description,glow", source);
  for (const Setting& setting : shared) {
    if (setting.term)
      fail_usage("{}: belongs to a glow; write [[glow.{}]]", setting.origin, setting.field->name);
    if (!setting.field->is_of_whole_look) fail_usage("{}: belongs under a [[glow]]", setting.origin);
  }

  LookFile stack{.look = {.glows = {}}};
  for (const toml::node& glow : *glows.as_array()) {
    const std::vector<Setting> settings = read_settings(*glow.as_table(), "base", source);
    for (const Setting& setting : settings) {
      if (setting.field->is_of_whole_look)
        fail_usage("{}: is the same for every glow; put it above the first [[glow]]", setting.origin);
    }
    LookFile next = base_of(*glow.as_table(), source, load_base);
    next.look = with_settings(std::move(next.look), settings);
    stack.append(std::move(next), place(source, glow.source()), shared);
  }
  stack.look = with_settings(std::move(stack.look), shared);
  return stack;
}

std::string term_table(std::string_view key, const Term& term) {
  std::string table = fmt::format("\n[[{}]]\nname = {}\ngain = {}\n", key, toml_string(term.name),
                                  toml_value(term.gain.text()));
  if (term.tint != white) table += fmt::format("tint = {}\n", toml_value(to_text(term.tint)));
  if (term.threshold) table += fmt::format("threshold = {}\n", *term.threshold);
  return table;
}

/// Nothing for a field that is not set, or has no effect.
std::string line_for(const Field& field, const Look& look, size_t glow) {
  std::string text = field.get(look, glow);
  if (text.empty() || !field.why_idle(look.glows[glow]).empty()) return "";
  if (field.kind == Field::Kind::name) text = toml_string(text);
  if (field.kind == Field::Kind::value) text = toml_value(text);
  return fmt::format("{} = {}\n", field.name, text);
}

}  // namespace

void LookFile::append(LookFile next, std::string_view origin, std::span<const Setting> settings) {
  if (look.glows.size() + next.look.glows.size() > most_glows)
    fail_usage("{}: takes the look past the limit of {} glows", origin, most_glows);
  std::ranges::move(next.warnings, std::back_inserter(warnings));
  if (look.glows.empty()) {
    look = std::move(next.look);
    return;
  }
  for (const Field& field : look_fields()) {
    if (!field.is_of_whole_look || std::ranges::count(settings, &field, &Setting::field) > 0) continue;
    const std::string own = field.get(next.look, 0);
    if (own != field.get(look, 0) && own != field.get({}, 0)) {
      warnings.push_back(
          fmt::format("{0}: its {1} is {2}, but all glows share the first one's, {3}; set {1} to choose",
                      origin, field.name, own, field.get(look, 0)));
    }
  }
  std::ranges::move(next.look.glows, std::back_inserter(look.glows));
}

LookFile parse_builtin_look(const std::string& name) {
  const BuiltinLook* builtin = find_builtin_look(name);
  if (!builtin) fail_unknown_look(name);
  return parse_look_file(builtin->text, name);
}

LookFile parse_look_file(std::string_view text, std::string_view source, const BaseLoader& load_base) {
  toml::table table = parse_toml(text, source);
  if (table.empty()) fail_usage("{}: is empty; `glowtool looks default` prints a look to start from", source);
  // First, because a newer format may have settings that are unknown here.
  if (version_of(table, source) == 1) migrate_from_version_1(table);

  LookFile file =
      table.contains("glow") ? read_stack(table, source, load_base) : base_of(table, source, load_base);
  if (!table.contains("glow"))
    file.look = with_settings(std::move(file.look), read_settings(table, "version,description,base", source));
  file.description = table["description"].value_or("");
  return file;
}

std::string to_look_file(const Look& look) {
  std::string text = fmt::format("version = {}\n", look_format_version);
  for (const Field& field : look_fields()) text += field.is_of_whole_look ? line_for(field, look, 0) : "";

  const bool is_stack = look.glows.size() > 1;
  for (size_t glow = 0; glow < look.glows.size(); ++glow) {
    if (is_stack) text += "\n[[glow]]\n";
    std::string tables;
    for (const Field& field : look_fields()) {
      if (!field.is_of_whole_look) text += line_for(field, look, glow);
      if (!field.terms) continue;
      for (const Term& term : look.glows[glow].source.*field.terms)
        tables += term_table(fmt::format("{}{}", is_stack ? "glow." : "", field.name), term);
    }
    text += tables;
  }
  return text;
}

std::string look_at_frame(const Look& look, int frame_number) {
  return to_look_file(look) + (is_animated(look) ? std::to_string(frame_number) : "");
}

}  // namespace glow
