#include "shot/load_look.h"

#include <filesystem>

#include "base/error.h"
#include "io/files.h"
#include "io/reader.h"
#include "look/builtin.h"
#include "look/look_file.h"
#include "shot/frame_job.h"

namespace glow {

Look load_look(const std::string& name, FileGuard* guard) {
  constexpr size_t largest_look_file = size_t{16} << 20;
  if (const BuiltinLook* builtin = find_builtin_look(name)) return parse_look_file(builtin->text, name).look;
  const std::filesystem::path path(name);
  if (std::error_code error; !path.has_extension() && !path.has_parent_path() && !exists(path, error)) {
    fail_unknown_look(name, " or a file");
  }
  if (guard) guard->will_read(name);
  if (!format_for(name)) {
    Look look = parse_look_file(read_file(name, largest_look_file), name).look;
    // A look file's images lie beside it, wherever it is used from.
    for (std::string* file : files_in(look)) *file = path.parent_path() / *file;
    return look;
  }

  const auto image = open_image(name);
  for (const Part& part : image->parts()) {
    if (const auto found = part.text.find(std::string(look_attribute)); found != part.text.end()) {
      return parse_look_file(found->second, fmt::format("{}: {}", name, look_attribute)).look;
    }
  }
  fail("{}: records no look; only an EXR that glowtool wrote does", name);
}

}  // namespace glow
