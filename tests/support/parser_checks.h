#pragma once

#include <string>

namespace test {

struct ParserVerdict {
  bool is_accepted = false;
  /// Empty if all is well.
  std::string fault;
};

/// Gives any text to the parser `pattern`, `ranges`, `animated`, `batch` or `look`. It may refuse the text
/// with a usage error. If it does not, the result must be in range, and must survive being printed and read
/// again.
ParserVerdict check_parser(std::string_view parser, const std::string& text);

}  // namespace test
