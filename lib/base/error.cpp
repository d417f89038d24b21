#include "base/error.h"

#include <cerrno>
#include <new>
#include <system_error>

namespace glow {

std::string describe(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error)) return "out of memory; allow more, or use fewer --threads";
  return error.what();
}

std::string system_message() { return std::generic_category().message(errno); }

}  // namespace glow
