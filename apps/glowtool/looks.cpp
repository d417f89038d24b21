#include <nlohmann/json.hpp>

#include "base/error.h"
#include "job_options.h"
#include "look/builtin.h"
#include "look/look_file.h"
#include "parser.h"

namespace glow::app {
namespace {

constexpr const char* looks_heading = R"(Lists the built-in looks, or prints one as a look file.

  glowtool looks
  glowtool looks neon > mine.toml
  glowtool looks earlier.exr        the settings that an output records)";

}  // namespace

int looks_command(const Words& words, Context& context) {
  std::string name;
  Parser parser(looks_heading);
  parser.positional("NAME", name);
  parser.json_option("The looks, each with its text.", context.reports);
  if (!parser.parse(words, context.console)) return 0;
  context.reports.promise_json();

  std::string text;
  Json json = Json::array();
  if (!name.empty()) {
    const BuiltinLook* builtin = find_builtin_look(name);
    LookRequest request;
    request.add_look(name);
    text = builtin ? std::string(builtin->text) : to_look_file(load_look(request, context));
    json.push_back({{"name", name}, {"text", text}});
  }
  for (const BuiltinLook& look : name.empty() ? builtin_looks() : std::span<const BuiltinLook>()) {
    const std::string description = parse_look_file(look.text, look.name).description;
    text += fmt::format("{:<12} {}\n", look.name, description);
    json.push_back({{"name", look.name}, {"description", description}, {"text", look.text}});
  }
  context.reports.write_json(json, text);
  return 0;
}

}  // namespace glow::app
