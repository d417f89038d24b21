#include "render/reading/guesses.h"

#include <algorithm>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"
#include "look/values.h"

namespace glow {
namespace {

constexpr std::string_view question_names = "mask|alpha|protect|fourth-channel|pad";
/// In the order of each enumeration.
constexpr std::array<std::string_view, 4> answer_names{
    "matte|light", "opaque|transparency|cut-out|hiding|glow-map|data", "grey|alpha", "padding|alpha"};

}  // namespace

Guesses Guesses::parse(std::string_view text) {
  Guesses guesses;
  for (const std::string_view pair : split(text, ',')) {
    const auto halves = split(pair, '=');
    if (halves.size() != 2) fail_usage("'{}' is not of the form WHAT=ANSWER, such as mask=light", pair);
    const size_t question = parse_choice(halves[0], question_names);
    if (question == questions) {
      guesses.padding = parse_integer(halves[1], 0, most_padding);
    } else {
      guesses.answers_.at(question) = parse_choice(halves[1], answer_names.at(question));
    }
  }
  return guesses;
}

std::string Guesses::text() const {
  std::string text;
  for (size_t question = 0; question < questions; ++question) {
    const auto names = split(answer_names[question], '|');
    if (const size_t answer = answers_[question].value_or(names.size()); answer < names.size())
      text += fmt::format("{}{}={}", text.empty() ? "" : ",", split(question_names, '|')[question],
                          names[answer]);
  }
  if (padding) text += fmt::format("{}pad={}", text.empty() ? "" : ",", *padding);
  return text;
}

}  // namespace glow
