#include "device/devices.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "parser.h"

namespace glow::app {
namespace {

constexpr const char* devices_heading = R"(Lists what --device can name, and why a device cannot be used.

  glowtool devices)";

}  // namespace

int devices_command(const Words& words, Context& context) {
  Parser parser(devices_heading);
  parser.json_option("The same facts for a program.", context.reports);
  if (!parser.parse(words, context.console)) return 0;
  context.reports.promise_json();

  std::string text;
  Json json = Json::array();
  for (const DeviceInfo& device : list_devices()) {
    std::string line = device.name;
    if (device.index && !device.is_gpu) line += ": not a GPU, so auto passes it over";
    if (!device.problem.empty())
      line += fmt::format("{}unusable: {}", line.empty() ? "" : ": ", device.problem);
    text += fmt::format("{:<9} {}\n", device.id(), one_line(line));
    json.push_back({{"id", device.id()},
                    {"name", device.name},
                    {"gpu", device.is_gpu},
                    {"usable", device.problem.empty()},
                    {"problem", device.problem}});
  }
  context.reports.write_json(json, text);
  return 0;
}

}  // namespace glow::app
