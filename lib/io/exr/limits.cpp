#include "io/exr/limits.h"

#include <openexr.h>

#include <array>
#include <fstream>

#include "base/error.h"
#include "image/part.h"

namespace glow::exr {
namespace {

/// Empty at the end of a list, or of the file.
std::string read_name(std::istream& file) {
  std::array<char, 257> name{};
  return file.getline(name.data(), name.size(), '\0') ? name.data() : "";
}

int32_t read_int(std::istream& file) {
  int32_t value = 0;
  file.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

int64_t count_channels(std::istream& file) {
  constexpr int description_bytes = 16;
  int64_t count = 0;
  for (; !read_name(file).empty(); ++count) file.ignore(description_bytes);
  return count;
}

/// False where the list of parts has ended.
bool check_part(std::istream& file, const std::string& path) {
  bool has_attributes = false;
  for (std::string name = read_name(file); !name.empty(); name = read_name(file)) {
    has_attributes = true;
    const std::string type = read_name(file);
    const std::streamoff size = static_cast<uint32_t>(read_int(file));
    const std::streampos end = file.tellg() + size;
    if (name == "channels" && type == "chlist")
      check_count(path, count_channels(file), limits::channels, "channels");
    // The library would take an unknown one for ZIP, and then the file for a damaged one.
    if (name == "compression" && type == "compression" && file.peek() >= EXR_COMPRESSION_LAST_TYPE) {
      fail("{}: its compression ({}) is unknown, or newer than this glowtool; save it as zip", path,
           file.peek());
    }
    if ((name == "dataWindow" || name == "displayWindow") && type == "box2i") {
      const std::array corners{read_int(file), read_int(file), read_int(file), read_int(file)};
      if (file)
        checked_window(fmt::format("{}: its {}", path, name), corners[0], corners[1], corners[2], corners[3]);
    }
    file.seekg(end);
  }
  return has_attributes;
}

}  // namespace

void check_limits(const std::string& path) {
  constexpr int32_t multipart_flag = 0x1000;
  std::ifstream file(path, std::ios::binary);
  read_int(file);
  const bool is_multipart = (read_int(file) & multipart_flag) != 0;
  int64_t parts = 0;
  while (check_part(file, path) && is_multipart) ++parts;
  check_count(path, parts, limits::parts, "parts");
}

}  // namespace glow::exr
