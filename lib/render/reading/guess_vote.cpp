#include "render/reading/guess_vote.h"

#include <algorithm>
#include <deque>
#include <vector>

namespace glow {

class GuessVote {
 public:
  explicit GuessVote(const Guesses& given) : settled_(given) {}

  /// What need not be looked at again.
  const Guesses& settled() const { return settled_; }
  /// Takes the answers of one frame. False once no more frames are needed.
  bool count(const Guesses& frame);
  /// With the likeliest answer to whatever is still open.
  Guesses result() const;

 private:
  struct Tally {
    bool is_asked = false;
    int votes = 0;
    std::array<double, 6> scores{};

    size_t leader() const;
  };

  Guesses settled_;
  std::array<Tally, Guesses::questions> tallies_;
};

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

namespace {

/// The middle frame, then the middles of the halves, and so on.
std::vector<size_t> frames_to_ask(size_t frames, FrameAccess access) {
  // Only black masks, which cannot vote, make it look at more than five.
  constexpr size_t most = 255;
  std::vector<size_t> order;
  for (std::deque<std::pair<size_t, size_t>> runs{{0, frames}}; !runs.empty() && order.size() < most;
       runs.pop_front()) {
    const auto [begin, end] = runs.front();
    if (begin == end) continue;
    const size_t middle = order.emplace_back(begin + (end - begin) / 2);
    runs.insert(runs.end(), {{begin, middle}, {middle + 1, end}});
  }
  if (access == FrameAccess::forwards) {
    // In two passes at most, of which the first has the eighths.
    const auto second_pass = order.begin() + std::min<ptrdiff_t>(7, std::ssize(order));
    std::sort(order.begin(), second_pass);
    std::sort(second_pass, order.end());
  }
  return order;
}

}  // namespace

Guesses vote_on_guesses(const Guesses& given, size_t frames, const FrameGuesser& guess, FrameAccess access) {
  GuessVote vote(given);
  for (const size_t frame : frames_to_ask(frames, access)) {
    if (const auto own = guess(frame, vote.settled()); own && !vote.count(*own)) break;
  }
  return vote.result();
}

}  // namespace glow
