#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace glow::app {

using Json = nlohmann::ordered_json;

/// Messages to standard error, a line each, and results to standard output.
class Console {
 public:
  bool quiet = false;
  /// In front of every message.
  std::string prefix;

  void note(std::string_view message);
  void warn(std::string_view message);
  void error(std::string_view message);
  /// A line that is drawn over, on a terminal, until it is given as empty.
  void status(std::string_view line);
  void result(std::string_view text);

  /// From now on results are kept, not printed, for a batch to put in its answer.
  void hold_results() { held_ = ""; }
  std::string held_results() const { return held_.value_or(""); }
  const std::string& first_error() const { return first_error_; }

 private:
  void say(std::string_view kind, std::string_view message);

  std::string status_;
  std::string first_error_;
  std::optional<std::string> held_;
};

/// Writes to a file descriptor. A reader that has gone away is no reason to stop.
void send(int stream, const std::string& text);

/// Names that are not UTF-8 get replacement characters. A negative `indent` gives one line.
std::string to_text(const Json& value, int indent);

}  // namespace glow::app
