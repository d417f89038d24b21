#pragma once

#include "look/load.h"

namespace glow {

/// Reads look files, and the looks that earlier EXR outputs record. `will_read` hears of each file first.
LookReader look_reader(std::function<void(const std::string&)> will_read);

/// Throws a usage Error for a name that --look would not take for a look file's.
void check_look_file_name(const std::string& path);
/// The short text of a look file at `path`. Its images are named from that file's folder.
std::string look_file_at(const std::string& path, Look look);

}  // namespace glow
