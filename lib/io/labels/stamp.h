#pragma once

#include <string>
#include <string_view>

// Each format has some place for Metadata::stamp, in which other programs leave it be or drop it.
namespace glow {

constexpr std::string_view stamp_name = "glowtool:job";
constexpr size_t stamp_digits = 16;

/// For a place that has no name of its own.
inline std::string stamp_text(const std::string& stamp) {
  return stamp.empty() ? "" : std::string(stamp_name) + "=" + stamp;
}

/// The reverse, from anywhere in `bytes`. Empty where there is none.
inline std::string stamp_in(std::string_view bytes) {
  const size_t at = bytes.find(std::string(stamp_name) + "=");
  return at == std::string_view::npos ? ""
                                      : std::string(bytes.substr(at + stamp_name.size() + 1, stamp_digits));
}

}  // namespace glow
