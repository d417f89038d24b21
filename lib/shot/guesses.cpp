#include "shot/guesses.h"

#include <algorithm>

#include "base/error.h"
#include "base/parse.h"
#include "base/text.h"

namespace glow {
namespace {

constexpr std::string_view question_names = "mask|alpha|protect|fourth-channel";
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
    guesses.answers_.at(question) = parse_choice(halves[1], answer_names.at(question));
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
  return text;
}

size_t Poll::Tally::leader() const { return std::ranges::max_element(scores) - scores.begin(); }

bool Poll::hear(const Guesses& frame) {
  constexpr double enough = 3;
  constexpr int most_votes = 5;
  bool is_open = false;
  for (size_t question = 0; question < Guesses::questions; ++question) {
    Tally& tally = tallies_[question];
    auto& settled = settled_.answers_[question];
    const auto answer = frame.answers_[question];
    if (settled) continue;
    tally.is_asked = tally.is_asked || answer;
    const bool abstains = question == Guesses::question_of(MaskIs{}) && frame.get<MaskIs>() == MaskIs::black;
    if (answer && !abstains) {
      // Colour in a mask, or any alpha at all, is evidence, and its absence from one frame is less so.
      const bool is_evidence = *answer > 0 && question != Guesses::question_of(AlphaIs{});
      tally.scores.at(*answer) += is_evidence ? 1.6 : 1;
      if (++tally.votes == most_votes || tally.scores.at(*answer) >= enough) settled = tally.leader();
    }
    is_open = is_open || (tally.is_asked && !settled);
  }
  return is_open;
}

Guesses Poll::result() const {
  Guesses guesses = settled_;
  for (size_t question = 0; question < Guesses::questions; ++question) {
    const Tally& tally = tallies_[question];
    // Only a mask can go without votes. One in RGB that is black for so long is an emission pass.
    if (tally.is_asked && !guesses.answers_[question])
      guesses.answers_[question] = tally.votes > 0 ? tally.leader() : static_cast<size_t>(MaskIs::light);
  }
  return guesses;
}

}  // namespace glow
