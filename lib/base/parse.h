#pragma once

// Numbers and choices as a user types them. Each parser throws a usage Error that says what it expects.

#include <limits>
#include <string_view>
#include <vector>

namespace glow {

double parse_number(std::string_view text, double lowest, double highest);
int parse_integer(std::string_view text, int lowest = std::numeric_limits<int>::min(),
                  int highest = std::numeric_limits<int>::max());
std::vector<double> parse_numbers(std::string_view text, double lowest, double highest, size_t most);
/// The position of `text` in `choices`, which reads "a|b|c".
size_t parse_choice(std::string_view text, std::string_view choices);

}  // namespace glow
