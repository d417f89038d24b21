#pragma once

#include <string>
#include <string_view>
#include <vector>

// Between words and the text of a shell command.
namespace glow {

/// Splits as a shell does, with its quotes and backslashes, but expands nothing. A line that starts with #
/// is a comment, and so is what follows a # that stands alone.
std::vector<std::string> split_words(std::string_view line);

/// `word` for bash, to which it is then only text. Never holds "{{" or "}}", which templates would expand.
std::string shell_quoted(std::string_view word);

/// The same for each, with blanks between.
std::string shell_words(const std::vector<std::string>& words);

}  // namespace glow
