#pragma once

#include <type_traits>

#include "base/text.h"
#include "look/fields.h"

namespace glow {

/// Makes Fields of the members of one `Part` of a Look, such as an effect.
template <class Part>
class FieldList {
 public:
  using Locator = Part& (*)(Look&, size_t glow);

  FieldList(std::vector<Field>& table, Locator locate)
      : table_(table), locate_(locate), first_(table.size()) {}

  // These hold for the fields that are added after them.
  void group(std::string_view title) { common_.group = title; }
  void all_idle_if(Field::Idleness reason) { common_.also_idle_if(std::move(reason)); }
  void all_wait_for(bool (*is_on)(const GlowSettings&)) {
    all_idle_if([=](const GlowSettings& glow) { return is_on(glow) ? "" : "while its effect is off"; });
    common_.may_wait = true;
  }

  /// The result is for setting the field's other members, and is valid until the next one is added.
  template <class Value, class Parser>
  Field& add(std::string_view name, std::string_view placeholder, Value Part::* member, Parser parse,
             std::string_view help) {
    Field& field = start(name, placeholder, help,
                         std::is_same_v<Value, std::string> ? Field::Kind::name : Field::Kind::value);
    field.set = [=, locate = locate_](Look& look, size_t glow, std::string_view text) {
      locate(look, glow).*member = parse(text);
    };
    field.get = reading(member, [](const Value& value) { return text_of(value); });
    field.slider.is_whole = std::is_same_v<Value, int>;
    if (std::is_same_v<Value, Length> || std::is_same_v<Value, std::optional<Length>>)
      field.slider.unit = "%";
    if constexpr (std::is_same_v<Value, Animated>)
      field.is_animated = reading(member, [](const Animated& value) { return !value.is_constant(); });
    return field;
  }

  Field& add_file(std::string_view name, std::string Part::* member, std::string_view help) {
    Field& field = add(name, "FILE", member, parse_name, help);
    field.file = [member](GlowSettings& glow) {
      return (part_of(glow).*member).empty() ? nullptr : &(part_of(glow).*member);
    };
    return field;
  }

  /// `choices` reads "a|b|c", in the order of the enumeration.
  template <class Enum>
  Field& add_choice(std::string_view name, std::string_view choices, Enum Part::* member,
                    std::string_view help) {
    Field& field = start(name, choices, help, Field::Kind::name);
    field.choices = choices;
    field.set = [=, locate = locate_](Look& look, size_t glow, std::string_view text) {
      locate(look, glow).*member = static_cast<Enum>(parse_choice(text, choices));
    };
    field.get = reading(
        member, [=](Enum value) { return std::string(split(choices, '|').at(static_cast<size_t>(value))); });
    return field;
  }

  Field& add_flag(std::string_view name, bool Part::* member, std::string_view help) {
    Field& field = add_choice(name, "false|true", member, help);
    field.kind = Field::Kind::flag;
    field.get = reading(member, [](bool value) { return value ? "true" : ""; });
    return field;
  }

  Field& add_terms(std::string_view name, std::string_view placeholder,
                   std::vector<Term> SourceSettings::* member, std::string_view help) {
    Field& field = start(name, placeholder, help, Field::Kind::terms);
    field.terms = member;
    field.set = [=](Look& look, size_t glow, std::string_view text) {
      (look.glows[glow].source.*member).push_back(parse_term(text));
    };
    field.get = [](const Look&, size_t) { return ""; };
    field.is_animated = reading(member, [](const std::vector<Term>& terms) {
      return !std::ranges::all_of(terms, &Animated::is_constant, &Term::gain);
    });
    return field;
  }

  /// Sets Field::after for all that this list has added.
  void after_each(const std::function<void(GlowSettings&)>& check) {
    for (Field& field : std::span(table_).subspan(first_)) field.after = check;
  }

 private:
  template <class Value>
  static std::string text_of(const Value& value) {
    return to_text(value);
  }
  template <class Value>
  static std::string text_of(const std::optional<Value>& value) {
    return value ? to_text(*value) : "";
  }

  static Part& part_of(GlowSettings& glow) {
    if constexpr (std::is_same_v<Part, GlowSettings>) {
      return glow;
    } else {
      return get<Part>(glow.effects);
    }
  }

  /// A function of a look and one of its glows, which gives what `read` makes of the member there.
  template <class Value, class Function>
  auto reading(Value Part::* member, Function read) const {
    return [=, locate = locate_](const Look& look, size_t glow) {
      return read(locate(const_cast<Look&>(look), glow).*member);
    };
  }

  Field& start(std::string_view name, std::string_view placeholder, std::string_view help, Field::Kind kind) {
    Field& field = table_.emplace_back(common_);
    field.name = name;
    field.placeholder = placeholder;
    field.help = help;
    field.kind = kind;
    field.is_of_whole_look = std::is_same_v<Part, Look>;
    return field;
  }

  std::vector<Field>& table_;
  Locator locate_;
  size_t first_;
  Field common_;
};

}  // namespace glow
