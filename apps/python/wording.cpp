#include "wording.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "look/fields.h"
#include "render/memory/memory_job.h"

namespace glow::python {

std::string keyword_of(std::string_view field) {
  std::string keyword(field);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

std::string in_python_terms(std::string message) {
  for (const auto& [name, argument] : {std::pair{output_name, "out"}, {holdout_name, "protect"}}) {
    if (message.starts_with(name)) message.replace(0, std::strlen(name), argument);
  }
  replace_all(message, "; use --device cpu", "");
  for (size_t at = message.find("--"); at != std::string::npos; at = message.find("--", at + 1)) {
    const size_t end = std::min(message.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at), message.size());
    const std::string name = message.substr(at + 2, end - at - 2);
    if (name == "threads" || std::ranges::contains(look_fields(), name, &Field::name))
      message.replace(at, end - at, keyword_of(name));
  }
  return to_utf8(one_line(message));
}

}  // namespace glow::python
