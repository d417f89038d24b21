#include "sequence/guess_vote.h"

#include <algorithm>

namespace glow {

size_t GuessVote::Tally::leader() const { return std::ranges::max_element(scores) - scores.begin(); }

bool GuessVote::count(const Guesses& frame) {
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
      // Finding colour in a mask, or any alpha at all, says more than not finding it in one frame does.
      const bool is_evidence = *answer > 0 && question != Guesses::question_of(AlphaIs{});
      tally.scores.at(*answer) += is_evidence ? 1.6 : 1;
      if (++tally.votes == most_votes || tally.scores.at(*answer) >= enough) settled = tally.leader();
    }
    is_open = is_open || (tally.is_asked && !settled);
  }
  return is_open;
}

Guesses GuessVote::result() const {
  Guesses guesses = settled_;
  for (size_t question = 0; question < Guesses::questions; ++question) {
    const Tally& tally = tallies_[question];
    // There are no votes only if the mask was black in every frame seen. An RGB mask like that is taken to be
    // an emission pass.
    if (tally.is_asked && !guesses.answers_[question])
      guesses.answers_[question] = tally.votes > 0 ? tally.leader() : static_cast<size_t>(MaskIs::light);
  }
  return guesses;
}

}  // namespace glow
