#pragma once

#include "render/reading/guesses.h"

namespace glow {

/// Settles a sequence's guesses from those of some of its frames, so that no one frame decides.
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

}  // namespace glow
