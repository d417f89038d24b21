#include "support/parser_checks.h"

#include <climits>

#include "io/frames.h"
#include "look/look_file.h"
#include "sequence/command_line.h"

namespace test {
namespace {

using namespace glow;

/// Checks what was parsed, and gives the fault.
using Check = std::function<std::string()>;

std::string check_pattern(const FramePattern& pattern, const std::string& text) {
  if (!pattern.has_number())
    return pattern.path(INT_MIN) == text && pattern.path(7) == text ? "" : "a plain name changes";
  const bool holds_numbers =
      pattern.path(1'234'567).contains("1234567") && pattern.path(INT_MIN).contains("2147483648");
  return holds_numbers && pattern.path(7) != pattern.path(-7) ? "" : "a name lacks its frame's number";
}

std::string check_ranges(const std::vector<int>& frames) {
  if (frames.empty() || frames.size() > most_frames) return "the count of frames is out of range";
  return frames.size() > 1000 || parse_frames(frames_text(frames)) == frames
             ? ""
             : "the frames change when printed";
}

std::string check_gain(const Animated& gain) {
  const Animated again = Animated::parse(gain.text());
  for (const int frame : {INT_MIN, 0, 1001, INT_MAX}) {
    const bool is_in_range = gain.at(frame) >= 0 && gain.at(frame) <= largest_gain;
    if (!is_in_range) return "the gain is out of range";
    if (again.at(frame) != gain.at(frame)) return "the gain changes when printed";
  }
  return "";
}

std::string check_words(const std::vector<std::string>& words) {
  const std::string quoted = shell_words(words);
  // Control characters are quoted in a way that only bash reads.
  return quoted.contains("'$'") || split_words(quoted) == words ? "" : "the words change when quoted";
}

std::string check_look(const Look& look) {
  if (look.glows.empty() || look.glows.size() > most_glows) return "the count of glows is out of range";
  const std::string printed = to_look_file(look);
  return to_look_file(parse_look_file(printed, "printed").look) == printed ? ""
                                                                           : "the look changes when printed";
}

Check parse(std::string_view parser, const std::string& text) {
  if (parser == "pattern") return std::bind_front(check_pattern, FramePattern(text), text);
  if (parser == "ranges") return std::bind_front(check_ranges, parse_frames(text));
  if (parser == "animated") return std::bind_front(check_gain, parse_term(text).gain);
  if (parser == "batch") return std::bind_front(check_words, split_words(text));
  if (parser == "look") return std::bind_front(check_look, parse_look_file(text, "text").look);
  throw std::invalid_argument("there is no such parser");
}

}  // namespace

ParserVerdict check_parser(std::string_view parser, const std::string& text) {
  Check check;
  try {
    check = parse(parser, text);
    return {true, check()};
  } catch (const Error& error) {
    if (check) return {true, std::string("what it printed is refused: ") + error.what()};
    return {false,
            error.kind() == Error::Kind::usage && *error.what() ? "" : "the refusal is no usage error"};
  }
}

}  // namespace test
