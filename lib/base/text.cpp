#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

namespace glow {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// Of the UTF-8 character that `text` starts with, or 0 if that is none.
size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > std::min<size_t>(text.size(), 4)) return 0;
  char32_t code = lead & 0x7fU >> length;
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<char32_t, 3> lowest{0x80, 0x800, 0x1'0000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= lowest.at(length - 2) && code <= 0x10'ffff && !is_surrogate ? length : 0;
}

void append_character(std::string& text, char32_t code) {
  const int more = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x1'0000 ? 1 : 0);
  text += static_cast<char>(0xff80 >> more | code >> 6 * more);
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(trim(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return pieces;
}

bool is_listed(std::string_view list, std::string_view word) {
  return std::ranges::contains(split(list, ','), word);
}

std::optional<double> to_number(std::string_view text) { return parse<double>(text); }
std::optional<int> to_integer(std::string_view text) { return parse<int>(text); }

std::string list_names(std::span<const std::string> names) {
  constexpr size_t most = 40;
  if (names.empty()) return "none";
  if (names.size() <= most) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most), ", "), names.size() - most);
}

std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates,
                                       size_t count) {
  const std::string wanted = lower(name);
  std::vector<std::pair<size_t, std::string>> ranked;
  for (const std::string& candidate : candidates) {
    const std::string folded = lower(candidate);
    const bool holds_name = folded.contains(wanted);
    ranked.emplace_back(edit_distance(wanted, folded) + (holds_name ? 0 : 1000), candidate);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> nearest;
  for (size_t i = 0; i < std::min(count, ranked.size()); ++i) nearest.push_back(ranked[i].second);
  return nearest;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates,
                         std::string_view quote) {
  const std::string wanted = lower(name);
  const size_t letters = wanted.size() - std::min(wanted.find_first_not_of('-'), wanted.size());
  for (const std::string& candidate : nearest_names(name, candidates, candidates.size())) {
    const std::string folded = lower(candidate);
    // Two letters that have changed places count as two edits.
    const size_t allowed = std::ranges::is_permutation(wanted, folded) ? 2 : (letters + 1) / 4;
    if (edit_distance(wanted, folded) <= allowed || (letters >= 3 && folded.starts_with(wanted)))
      return fmt::format("; did you mean {0}{1}{0}?", quote, candidate);
  }
  return "";
}

std::string to_utf8(std::string_view text, char32_t first) {
  std::string result;
  while (!text.empty()) {
    const size_t length = character_length(text);
    result += text.substr(0, length);
    if (length == 0) append_character(result, first + static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    line += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return line;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

}  // namespace glow
