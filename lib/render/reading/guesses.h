#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

// Questions that only the pixels of the inputs can answer. A still is judged by its own, and a sequence
// answers each question once for all its frames.
namespace glow {

/// A black mask could be either.
enum class MaskIs { matte, light, black };
/// A cut-out has pixels that are wholly clear, and `hiding` is one with a picture under them.
enum class AlphaIs { opaque, transparency, cut_out, hiding, glow_map, data };
/// Which channel of the file for --protect is the matte.
enum class ProtectIs { grey, alpha };
/// What a TGA's fourth channel is, where its header declares no alpha.
enum class FourthChannelIs { padding, alpha };

class Guesses {
 public:
  /// Such as "mask=light,alpha=cut-out".
  static Guesses parse(std::string_view text);
  /// What parse() reads back. Empty if nothing has been settled.
  std::string text() const;

  template <class Answer>
  std::optional<Answer> get() const {
    const auto& answer = answers_[question_of(Answer{})];
    return answer ? std::optional(static_cast<Answer>(*answer)) : std::nullopt;
  }

  /// The answer, for which `look_at_pixels` is called only if there is none yet.
  template <class Function>
  auto settle(const Function& look_at_pixels) {
    using Answer = decltype(look_at_pixels());
    auto& answer = answers_[question_of(Answer{})];
    if (!answer) answer = static_cast<size_t>(look_at_pixels());
    return static_cast<Answer>(*answer);
  }

  /// What --pad auto comes to. It is not voted on: it must hold every frame's halo.
  std::optional<int> padding;

 private:
  friend class GuessVote;
  static constexpr size_t questions = 4;
  static constexpr size_t question_of(MaskIs /*type*/) { return 0; }
  static constexpr size_t question_of(AlphaIs /*type*/) { return 1; }
  static constexpr size_t question_of(ProtectIs /*type*/) { return 2; }
  static constexpr size_t question_of(FourthChannelIs /*type*/) { return 3; }

  std::array<std::optional<size_t>, questions> answers_;
};

}  // namespace glow
