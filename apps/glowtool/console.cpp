#include "console.h"

#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace glow::app {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

void to_standard_error(const std::string& text) { send(STDERR_FILENO, text); }

}  // namespace

// One write, so that lines of processes that share a log do not mix.
void send(int stream, const std::string& text) { dprintf(stream, "%s", text.c_str()); }

void Console::say(std::string_view kind, std::string_view message) {
  to_standard_error(fmt::format("{}glowtool: {}{}{}\n{}", status_.empty() ? "" : erase_line, kind, prefix,
                                one_line(message), status_));
}

void Console::note(std::string_view message) {
  if (!quiet) say("", message);
}

void Console::warn(std::string_view message) { say("warning: ", message); }

void Console::error(std::string_view message) {
  if (first_error_.empty()) first_error_ = message;
  say("error: ", message);
}

void Console::status(std::string_view line) {
  status_ = line;
  to_standard_error(fmt::format("{}{}", erase_line, line));
}

void Console::result(std::string_view text) {
  if (text.empty()) return;
  if (held_) {
    *held_ += text;
  } else if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("cannot write to standard output: {}", system_message());
  }
}

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace glow::app
