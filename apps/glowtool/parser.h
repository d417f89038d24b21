#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace glow::app {

/// What an option's handler is given.
using Text = const std::string&;

/// A command's options, on CLI11. Values reach their handlers as text, whose errors are given the option's
/// name.
class Parser {
 public:
  using Handler = std::function<void(const std::string&)>;
  /// With `once` the last value wins. The handlers of all `in_order` options are called in the order of the
  /// command line.
  enum class Times { once, repeatedly, in_order };

  /// `heading` is the top of --help, above the options.
  explicit Parser(const std::string& heading);
  ~Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  /// Puts the options that follow under this title in --help.
  void group(std::string_view title) { group_ = title; }
  void positional(const std::string& name, std::string& target);
  /// Takes any further names, which would otherwise be refused.
  void further_names(Words& target) { further_names_ = &target; }
  void flag(const std::string& names, std::string_view help, bool& target);
  /// The handler gets "true", or what follows "=".
  void flag(const std::string& names, std::string_view help, const Handler& handler,
            Times times = Times::once);
  void option(const std::string& names, std::string_view placeholder, std::string_view help,
              const Handler& handler, Times times = Times::once);
  void option(const std::string& names, std::string_view placeholder, std::string_view help,
              std::string& target);

  /// --threads, --quiet and --json, which most commands share. A bare --json is "-".
  void threads_option(int& target);
  void quiet_option(Console& console);
  void json_option(std::string_view help, Reports& reports);

  /// False if --help or --version has been answered.
  bool parse(const Words& words, Console& console);

  /// The options that were given, in their order, each as one word "--name=value".
  Words given() const;

 private:
  std::unique_ptr<CLI::App> app_;
  std::map<const CLI::Option*, Handler> in_order_;
  Reports* reports_ = nullptr;
  Words* further_names_ = nullptr;
  std::string group_ = "Options";
};

/// For a command with one input, in which `--json FILE` alone can only mean "as JSON, of FILE".
void settle_json_and_input(std::string& json, std::string& input);

}  // namespace glow::app
