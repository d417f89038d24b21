#pragma once

#include <cstdint>
#include <string>

namespace glow {

/// Up to `bytes` from the start of a regular file. Anything else, such as a folder or a FIFO, is refused.
std::string read_start(const std::string& path, size_t bytes);

/// The whole of a regular file, which is refused if it is past `limit` bytes.
std::string read_file(const std::string& path, size_t limit);

/// Where writing to `path` would write: absolute, and through any symbolic links.
std::string resolved_path(const std::string& path);

/// The same for two names of one file, through any kind of link, whether or not it exists yet.
std::string file_identity(const std::string& path);

}  // namespace glow
