#include "commands.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.h"

namespace glow::app {
namespace {

struct Command {
  std::string_view name;
  int (*run)(const Words&, Context&);
  int failure_status = 1;
};

constexpr auto commands = std::to_array<Command>({{"batch", batch_command},
                                                  {"devices", devices_command},
                                                  {"diff", diff_command, 2},
                                                  {"farm", farm_command},
                                                  {"fit", fit_command},
                                                  {"info", info_command},
                                                  {"looks", looks_command},
                                                  {"tune", tune_command}});

Command command_for(const Words& words) {
  const auto* named = std::ranges::find(commands, words.empty() ? "" : words[0], &Command::name);
  return named != commands.end() ? *named : Command{"", glow_command};
}

}  // namespace

RenderContext& Context::use_threads(int threads) {
  if (!renderer) return *(renderer = std::make_shared<RenderContext>(threads));
  if (threads > 0 && threads != renderer->pool.size())
    console.warn("--threads has no effect: give it to the batch as a whole");
  return *renderer;
}

int failure_status(const Words& words) { return command_for(words).failure_status; }

int dispatch(const Words& words, Context& context) {
  const Command command = command_for(words);
  try {
    if (const char* config = std::getenv("OCIO"); config && *config) context.guard.will_read(config);
    return command.run({words.begin() + (command.name.empty() ? 0 : 1), words.end()}, context);
  } catch (const std::exception& error) {
    context.console.error(describe(error));
    context.reports.write_failure(describe(error));
    const auto* own = dynamic_cast<const Error*>(&error);
    return own && own->kind() == Error::Kind::usage ? 2 : command.failure_status;
  }
}

}  // namespace glow::app
