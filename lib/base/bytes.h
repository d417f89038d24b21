#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

// Whole numbers in the headers of files.
namespace glow {

/// The `size` bytes at `at`, or 0 if `bytes` end before them.
inline uint32_t number_at(std::string_view bytes, size_t at, size_t size,
                          std::endian order = std::endian::big) {
  uint32_t number = 0;
  for (size_t i = 0; i < size && at + size <= bytes.size(); ++i)
    number = number << 8 | static_cast<uint8_t>(bytes[at + (order == std::endian::big ? i : size - 1 - i)]);
  return number;
}

inline std::string bytes_of(uint32_t number, size_t size, std::endian order = std::endian::big) {
  std::string bytes(size, '\0');
  for (size_t i = 0; i < size; ++i)
    bytes[order == std::endian::big ? size - 1 - i : i] = static_cast<char>(number >> 8 * i);
  return bytes;
}

inline std::string_view as_text(const void* bytes, size_t size) {
  return {static_cast<const char*>(bytes), size};
}

inline const uint8_t* as_octets(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

}  // namespace glow
