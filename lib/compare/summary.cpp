#include "compare/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace glow {
namespace {

using Json = nlohmann::ordered_json;
using Verdict = Pair::Verdict;

constexpr std::array verdict_names{"same", "different", "error"};

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// XML has no way to write control characters, U+FFFE, U+FFFF, or bytes that are not UTF-8.
std::string xml_text(const std::string& text) {
  std::string valid = to_utf8(one_line(text));
  replace_all(valid, "\ufffe", "\\ufffe");
  replace_all(valid, "\uffff", "\\uffff");
  std::string escaped;
  for (const char letter : valid) {
    escaped += std::string_view("<>&\"'").contains(letter) ? fmt::format("&#{};", int{letter})
                                                           : std::string(1, letter);
  }
  return escaped;
}

auto count(std::span<const Pair> pairs, Verdict verdict) {
  return std::ranges::count(pairs, verdict, &Pair::verdict);
}

}  // namespace

int exit_status(std::span<const Pair> pairs) {
  int status = 0;
  for (const Pair& pair : pairs) status = std::max(status, pair.updated ? 0 : static_cast<int>(pair.verdict));
  return status;
}

Json to_json(std::span<const Pair> pairs) {
  Json files = Json::array();
  for (const Pair& pair : pairs) {
    const Comparison& found = pair.comparison;
    Json channels = Json::array();
    for (const ChannelFailure& c : found.channels) {
      channels.push_back({{"channel", c.channel},
                          {"pixels", c.pixels},
                          {"x", c.x},
                          {"y", c.y},
                          {"golden", c.golden},
                          {"actual", c.actual}});
    }
    files.push_back({{"name", pair.name},
                     {"golden", pair.golden},
                     {"actual", pair.actual},
                     {"frame", or_null(pair.frame)},
                     {"status", verdict_names.at(static_cast<size_t>(pair.verdict))},
                     {"updated", pair.updated},
                     {"failures", found.failures},
                     {"pixels", found.pixels},
                     {"differing_pixels", found.differing_pixels},
                     {"max_error", found.largest_error},
                     {"rms", found.rms},
                     {"psnr", or_null(found.psnr())},
                     {"flip", or_null(found.flip)},
                     {"channels", channels}});
  }
  return {{"status", verdict_names.at(exit_status(pairs))},
          {"same", count(pairs, Verdict::same)},
          {"different", count(pairs, Verdict::different)},
          {"errors", count(pairs, Verdict::error)},
          {"files", files}};
}

std::string to_junit(std::span<const Pair> pairs) {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"glowtool diff\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
      pairs.size(), count(pairs, Verdict::different), count(pairs, Verdict::error));
  for (const Pair& pair : pairs) {
    xml += fmt::format(R"(    <testcase classname="glowtool.diff" name="{}">)", xml_text(pair.name));
    if (pair.verdict != Verdict::same) {
      std::string lines;
      for (const std::string& failure : pair.comparison.failures) lines += xml_text(failure) + "\n";
      xml +=
          fmt::format(R"(<{0} message="{1}">{2}</{0}>)", pair.verdict == Verdict::error ? "error" : "failure",
                      xml_text(pair.comparison.failures[0]), lines);
    }
    xml += "</testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace glow
