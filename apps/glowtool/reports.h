#pragma once

#include <functional>
#include <list>
#include <string>
#include <string_view>

#include "console.h"
#include "io/file_guard.h"

namespace glow::app {

/// The files in which a command tells programs how it went. One is never left saying that an earlier run
/// succeeded, and never takes the place of an input. The path "-" is standard output.
class Reports {
 public:
  /// The text of a report that gives only a failure.
  using FailureText = std::function<std::string(const std::string& cause)>;

  Reports(Console& console, FileGuard& guard) : console_(console), guard_(guard) {}

  /// Where --json asks for its report, or empty.
  std::string json_path;

  /// Refuses a path that the report could not be written to. An empty one asks for none.
  void promise(const std::string& path, FailureText failure);
  void promise_json();
  /// Marks earlier reports as outdated, in case this process is killed.
  void start();

  void write(const std::string& path, std::string_view text);
  /// If --json asks for them.
  void write_json(const Json& facts);
  /// The same, and `text` as a result unless they take its place.
  void write_json(const Json& facts, std::string_view text);
  /// To each that has not been written, as far as that can be done.
  void write_failure(const std::string& cause);

 private:
  Console& console_;
  FileGuard& guard_;
  bool is_json_promised_ = false;
  std::list<std::pair<std::string, FailureText>> owed_;
};

}  // namespace glow::app
