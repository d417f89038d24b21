#pragma once

#include <fmt/format.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace glow {

/// The one error type. Its message is fit for a user: it names the file, the cause and what to do.
class Error : public std::runtime_error {
 public:
  /// `device` is a failure that another device might not have, and `memory` one that a frame might not have
  /// if it ran alone.
  enum class Kind { failure, usage, device, memory };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// A file or a frame cannot be processed.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::failure, fmt::format(format, std::forward<Args>(args)...));
}

/// The request is wrong, whatever the files hold.
template <class... Args>
[[noreturn]] void fail_usage(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::usage, fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `action`, and puts `context` in front of the message of any Error from it.
template <class Action>
decltype(auto) with_context(std::string_view context, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("{}: {}", context, error.what()));
  }
}

/// The message for any exception, such as one from a library.
std::string describe(const std::exception& error);

/// The text for the current `errno`.
std::string system_message();

}  // namespace glow
