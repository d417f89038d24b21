#include "sequence/command_line.h"

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// Removes one word from the start of `line`.
std::string take_word(std::string_view& line) {
  std::string word;
  char quote = 0;
  for (; !line.empty() && (quote != 0 || !is_blank(line[0])); line.remove_prefix(1)) {
    const char letter = line[0];
    const bool escapes = letter == '\\' && line.size() > 1 &&
                         (quote == 0 || (quote == '"' && std::string_view("\"\\$`").contains(line[1])));
    if (escapes) {
      line.remove_prefix(1);
      word += line[0];
    } else if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else {
      word += letter;
    }
  }
  if (quote != 0) fail_usage("a {} is not closed", quote);
  return word;
}

}  // namespace

std::vector<std::string> split_words(std::string_view line) {
  if (line.contains('\0')) fail_usage("the line holds a NUL byte; save the list as UTF-8, not UTF-16");
  std::vector<std::string> words;
  for (line = trim(line); !line.empty(); line = trim(line)) {
    if (line[0] == '#' && (words.empty() || line.size() == 1 || is_blank(line[1]))) break;
    words.push_back(take_word(line));
  }
  return words;
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  std::string text = "'";
  for (const char letter : word) {
    if (letter == '\'') {
      text += R"('\'')";
    } else if (const std::string escaped = one_line({&letter, 1}); escaped.size() > 1) {
      text += "'$'" + escaped + "''";
    } else {
      if ((letter == '{' || letter == '}') && text.back() == letter) text += "''";
      text += letter;
    }
  }
  return text + "'";
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + shell_quoted(word);
  return text;
}

}  // namespace glow
