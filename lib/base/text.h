#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glow {

/// ASCII letters in lower case, whatever the locale.
std::string lower(std::string_view text);
std::string_view trim(std::string_view text);
/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Whether `word` is one of those in `list`, which has commas between them.
bool is_listed(std::string_view list, std::string_view word);

/// The whole of `text` as a finite number, with a decimal point in any locale.
std::optional<double> to_number(std::string_view text);
std::optional<int> to_integer(std::string_view text);

/// "a, b, c" for a message, cut short if there are very many.
std::string list_names(std::span<const std::string> names);
/// Up to `count` of `candidates`, the most like `name` first.
std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates,
                                       size_t count);
/// "; did you mean 'x'?" if one of `candidates` is a near miss for `name`, else nothing.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates,
                         std::string_view quote = "'");

/// `text` with each byte that is not UTF-8 as the character `first` + the byte. By default that is Latin-1.
std::string to_utf8(std::string_view text, char32_t first = 0);

/// `text` with its control characters escaped, so that a name cannot break a line or drive a terminal.
std::string one_line(std::string_view text);

void replace_all(std::string& text, std::string_view from, std::string_view to);

}  // namespace glow
