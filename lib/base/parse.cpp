#include "base/parse.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace glow {

double parse_number(std::string_view text, double lowest, double highest) {
  const auto number = to_number(text);
  if (!number && text.contains(',')) {
    fail_usage("'{}' is not a number; write decimals with a point", text);
  }
  if (!number || *number < lowest || *number > highest) {
    fail_usage("'{}' is not a number from {} to {}", text, lowest, highest);
  }
  return *number + 0.0;  // −0 becomes 0
}

int parse_integer(std::string_view text, int lowest, int highest) {
  const auto number = to_integer(text);
  if (!number) fail_usage("'{}' is not a whole number", text);
  if (*number < lowest || *number > highest) fail_usage("'{}' is not from {} to {}", text, lowest, highest);
  return *number;
}

std::vector<double> parse_numbers(std::string_view text, double lowest, double highest, size_t most) {
  std::vector<double> numbers;
  for (const std::string_view piece : split(text, ','))
    numbers.push_back(parse_number(piece, lowest, highest));
  if (numbers.size() > most) fail_usage("{} numbers are past the limit of {}", numbers.size(), most);
  return numbers;
}

size_t parse_choice(std::string_view text, std::string_view choices) {
  const auto pieces = split(choices, '|');
  const std::vector<std::string> names(pieces.begin(), pieces.end());
  const auto found = std::ranges::find(names, lower(trim(text)));
  if (found == names.end()) {
    fail_usage("'{}' is not one of {}{}", text, list_names(names), did_you_mean(text, names));
  }
  return found - names.begin();
}

}  // namespace glow
