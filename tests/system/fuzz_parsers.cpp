// For libFuzzer: `./dev fuzz` builds and runs it. $GLOW_FUZZ picks the parser.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/error.h"
#include "io/frames.h"
#include "look/values.h"
#include "sequence/command_line.h"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void fuzz(std::string_view parser, const std::string& text) {
  using namespace glow;
  if (parser == "pattern") {
    const FramePattern pattern(text);
    require(pattern.has_number() == (pattern.path(-2147483647 - 1) != pattern.path(7)));
    require(pattern.has_number() || pattern.path(0) == text);
  } else if (parser == "ranges") {
    const std::vector<int> frames = parse_frames(text);
    require(frames.size() <= most_frames &&
            (frames.size() > 1000 || parse_frames(frames_text(frames)) == frames));
  } else if (parser == "animated") {
    const Animated gain = parse_term(text).gain;
    for (const int frame : {-2147483647 - 1, 0, 1001, 2147483647}) {
      require(gain.at(frame) >= 0 && gain.at(frame) <= largest_gain &&
              Animated::parse(gain.text()).at(frame) == gain.at(frame));
    }
  } else {
    const std::vector<std::string> words = split_words(text);
    const std::string quoted = shell_words(words);
    // Control characters are quoted in a way that only bash reads.
    require(quoted.find("'$'") != std::string::npos || split_words(quoted) == words);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const parser = std::getenv("GLOW_FUZZ");
  try {
    fuzz(parser ? parser : "batch", {reinterpret_cast<const char*>(data), size});
    return 0;
  } catch (const glow::Error&) {
    return 0;
  }
}
