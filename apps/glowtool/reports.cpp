#include "reports.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "io/files.h"
#include "io/format.h"
#include "io/output_file.h"

namespace glow::app {
namespace {

std::string json_failure(const std::string& cause) {
  return to_text({{"status", "failed"}, {"error", cause}, {"frames", Json::array()}}, -1);
}

/// A command can fail before it knows all of its inputs, so a failure replaces only what is plainly a report.
bool is_a_report(const std::string& path) {
  std::string start = read_start(path, 128);
  std::erase_if(start, [](char letter) { return letter == ' ' || letter == '\n'; });
  const auto starts_with = [&](std::string_view text) { return start.starts_with(text); };
  return start.empty() || start.contains("glowtooldiff") ||
         std::ranges::any_of(std::array{R"({"status":")", R"({"line":)", R"({"file":)"}, starts_with);
}

bool is_there(const std::string& path) {
  std::error_code error;
  return std::filesystem::exists(path, error);
}

}  // namespace

void Reports::promise(const std::string& path, FailureText failure) {
  if (path.empty()) return;
  // As `--json beauty.exr` would by a slip.
  if (format_for(path) || has_video_extension(path))
    fail_usage("{}: is an image's name, not one for a report; for standard output use -", path);
  if (path != "-") {
    guard_.will_write(path);
    const OutputFile trial(path);
  }
  owed_.emplace_back(path, std::move(failure));
}

void Reports::promise_json() {
  is_json_promised_ = true;
  promise(json_path, json_failure);
}

void Reports::start() {
  for (const auto& [path, failure] : owed_) {
    if (path != "-" && is_there(path) && is_a_report(path))
      write_file(path, failure("the run has not finished"));
  }
}

void Reports::write(const std::string& path, std::string_view text) {
  std::erase_if(owed_, [&](const auto& report) { return report.first == path; });
  if (path == "-") return console_.result(text);
  guard_.check_still_free(path);
  write_file(path, text);
}

void Reports::write_json(const Json& facts) {
  if (!json_path.empty()) write(json_path, to_text(facts, 2));
}

void Reports::write_json(const Json& facts, std::string_view text) {
  write_json(facts);
  if (json_path != "-") console_.result(text);
}

void Reports::write_failure(const std::string& cause) {
  if (!is_json_promised_ && !json_path.empty() && !format_for(json_path) && !has_video_extension(json_path))
    owed_.emplace_back(json_path, json_failure);
  for (const auto& [path, failure] : std::exchange(owed_, {})) {
    try {
      if (path == "-" || !is_there(path) || is_a_report(path)) write(path, failure(cause));
    } catch (const Error&) {
      // The first error has been given, and is the one that matters.
      continue;
    }
  }
}

}  // namespace glow::app
