#include "look/look_file.h"

#include <algorithm>

#include "base/text.h"
#include "look/builtin.h"
#include "look/toml_text.h"

namespace glow {
namespace {

using Kind = TomlNode::Kind;

Term read_term(const TomlNode& table, std::string_view source) {
  Term term;
  for (const TomlNode& entry : table.items) {
    with_context(place(source, entry.line), [&] {
      const std::string text = option_text(entry);
      switch (parse_choice(entry.key, "name|gain|tint|threshold")) {
        case 0: term.name = text; break;
        case 1: term.gain = Animated::parse(text); break;
        case 2: term.tint = parse_tint(text); break;
        default: term.threshold = parse_number(text, 0, 1e30);
      }
    });
  }
  if (term.name.empty()) fail_usage("{}: this term has no name", place(source, table.line));
  return term;
}

Setting read_setting(const Field& field, const TomlNode& node, std::string_view source) {
  Setting setting{&field, "", fmt::format("{}: {}", place(source, node.line), field.name)};
  if (field.terms && node.kind == Kind::table) {
    setting.term = read_term(node, source);
  } else {
    setting.text = with_context(setting.origin, [&] { return option_text(node); });
  }
  return setting;
}

/// The settings among a table's keys, in which those in the list `others` are passed over.
std::vector<Setting> read_settings(const TomlNode& table, std::string_view others, std::string_view source) {
  std::vector<Setting> settings;
  for (const TomlNode& node : table.items) {
    if (is_listed(others, node.key)) continue;
    const Field& field = *with_context(place(source, node.line), [&] { return &find_field(node.key); });
    if (field.terms && node.kind == Kind::list) {
      for (const TomlNode& item : node.items) settings.push_back(read_setting(field, item, source));
    } else {
      settings.push_back(read_setting(field, node, source));
    }
  }
  return settings;
}

/// A file that states no version was written for the first, unless it has what only the second does.
int version_of(const TomlNode& table, std::string_view source) {
  const bool needs_second = table.find("base") || table.find("glow");
  const TomlNode* stated = table.find("version");
  if (!stated) return needs_second ? 2 : 1;
  return with_context(place(source, stated->line) + ": version", [&] {
    const int version = parse_integer(option_text(*stated), 1);
    if (version > look_format_version)
      fail_usage("{} needs a newer glowtool; this one reads up to {}", version, look_format_version);
    if (version == 1 && needs_second) fail_usage("1 has neither base nor [[glow]]; make it 2");
    return version;
  });
}

/// Writes in each default of version 1 that has since changed, unless the file has a value of its own. A
/// release that changes a default adds the old one here.
void migrate_from_version_1(TomlNode& table) {
  for (const auto& [key, text] : {std::pair{"edge", "mirror"}, {"recover", "0"}}) {
    if (!table.find(key)) table.items.push_back({Kind::string, key, text});
  }
}

LookFile base_of(const TomlNode& table, std::string_view source, const BaseLoader& load_base) {
  const TomlNode* base = table.find("base");
  if (!base) return {};
  return with_context(place(source, base->line) + ": base", [&] {
    if (base->kind != Kind::string || base->text.empty())
      fail_usage("expected the name of a look, in quotes");
    return load_base(option_text(*base));
  });
}

LookFile read_stack(const TomlNode& table, std::string_view source, const BaseLoader& load_base) {
  const TomlNode& glows = *table.find("glow");
  if (glows.kind != Kind::list || glows.items.empty() ||
      std::ranges::count(glows.items, Kind::table, &TomlNode::kind) != std::ssize(glows.items))
    fail_usage("{}: start each glow with [[glow]]", place(source, glows.line));
  if (const TomlNode* base = table.find("base"))
    fail_usage("{}: base: belongs under a [[glow]]", place(source, base->line));
  const std::vector<Setting> shared = read_settings(table, "version,description,glow", source);
  for (const Setting& setting : shared) {
    if (setting.term)
      fail_usage("{}: belongs to a glow; write [[glow.{}]]", setting.origin, setting.field->name);
    if (!setting.field->is_of_whole_look) fail_usage("{}: belongs under a [[glow]]", setting.origin);
  }

  LookFile stack{.look = {.glows = {}}};
  for (const TomlNode& glow : glows.items) {
    const std::vector<Setting> settings = read_settings(glow, "base", source);
    for (const Setting& setting : settings) {
      if (setting.field->is_of_whole_look)
        fail_usage("{}: is the same for every glow; put it above the first [[glow]]", setting.origin);
    }
    LookFile next = base_of(glow, source, load_base);
    next.look = with_settings(std::move(next.look), settings);
    stack.append(std::move(next), place(source, glow.line), shared);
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

std::string line_for(const Setting& setting) {
  const Field& field = *setting.field;
  std::string text = setting.text;
  if (field.kind == Field::Kind::name) text = toml_string(text);
  if (field.kind == Field::Kind::value) text = toml_value(text);
  return fmt::format("{} = {}\n", field.name, text);
}

/// All that are set in one glow. The first glow's include those of the whole look.
std::vector<Setting> settings_of(const Look& look, size_t glow, IdleSettings idle) {
  std::vector<Setting> settings;
  for (const Field& field : look_fields()) {
    if (field.is_of_whole_look && glow > 0) continue;
    const std::string origin(field.name);
    for (const Term& term :
         field.terms ? std::span(look.glows[glow].source.*field.terms) : std::span<const Term>())
      settings.push_back({.field = &field, .origin = origin, .term = term});
    const bool applies =
        field.why_idle(look.glows[glow]).empty() || (field.may_wait && idle == IdleSettings::kept);
    if (std::string text = field.get(look, glow); applies && !text.empty())
      settings.push_back({&field, std::move(text), origin});
  }
  return settings;
}

/// A look file of what `choose` gives for each glow.
std::string written(const Look& look, IdleSettings idle,
                    std::vector<Setting> (*choose)(const Look&, size_t, IdleSettings)) {
  const bool is_stack = look.glows.size() > 1;
  std::string top = fmt::format("version = {}\n", look_format_version);
  std::string glows;
  for (size_t glow = 0; glow < look.glows.size(); ++glow) {
    if (is_stack) glows += "\n[[glow]]\n";
    std::string tables;
    for (const Setting& setting : choose(look, glow, idle)) {
      if (setting.term) {
        tables +=
            term_table(fmt::format("{}{}", is_stack ? "glow." : "", setting.field->name), *setting.term);
      } else {
        (setting.field->is_of_whole_look ? top : glows) += line_for(setting);
      }
    }
    glows += tables;
  }
  return top + glows;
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
    if (!field.is_of_whole_look || std::ranges::contains(settings, &field, &Setting::field)) continue;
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
  TomlNode table = parse_toml(text, source);
  if (table.items.empty())
    fail_usage("{}: is empty; `glowtool looks default` prints a look to start from", source);
  // First, because a newer format may have settings that are unknown here.
  if (version_of(table, source) == 1) migrate_from_version_1(table);

  LookFile file =
      table.find("glow") ? read_stack(table, source, load_base) : base_of(table, source, load_base);
  if (!table.find("glow"))
    file.look = with_settings(std::move(file.look), read_settings(table, "version,description,base", source));
  const TomlNode* description = table.find("description");
  file.description = description ? description->text : "";
  return file;
}

std::string to_look_file(const Look& look) { return written(look, IdleSettings::dropped, settings_of); }

std::vector<Setting> changed_settings(const Look& look, size_t glow, IdleSettings idle) {
  const Look defaults;
  std::vector<Setting> settings = settings_of(look, glow, idle);
  std::erase_if(settings, [&](const Setting& setting) {
    return !setting.term && setting.text == setting.field->get(defaults, 0);
  });
  return settings;
}

std::string to_short_look_file(const Look& look, IdleSettings idle) {
  return written(look, idle, changed_settings);
}

std::string look_at_frame(const Look& look, int frame_number) {
  return to_look_file(look) + (is_animated(look) ? std::to_string(frame_number) : "");
}

}  // namespace glow
