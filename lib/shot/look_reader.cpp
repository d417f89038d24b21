#include "shot/look_reader.h"

#include <filesystem>
#include "io/files.h"
#include "io/reader.h"
#include "look/builtin.h"
#include "look/fields.h"
#include "shot/frame_job.h"

namespace glow {
namespace {

std::string read_look(const std::string& path) {
  constexpr size_t largest_look_file = size_t{16} << 20;
  if (!names_a_file(path)) return read_file(path, largest_look_file);
  const auto image = open_image(path);
  for (const Part& part : image->parts()) {
    if (const auto found = part.text.find(std::string(look_attribute)); found != part.text.end())
      return found->second;
  }
  fail("{}: records no look; only an EXR that glowtool wrote does", path);
}

}  // namespace

LookReader look_reader(std::function<void(const std::string&)> will_read) {
  return {.read =
              [will_read = std::move(will_read)](const std::string& path) {
                will_read(path);
                return read_look(path);
              },
          .is_an_image = names_a_file};
}

void check_look_file_name(const std::string& path) {
  if (names_a_file(path) || find_builtin_look(path))
    fail_usage("{}: is the name of {}; a look file's is such as mine.toml", path,
               names_a_file(path) ? "an image" : "a built-in look");
}

std::string look_file_at(const std::string& path, Look look) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(path).parent_path();
  for (std::string* image : files_in(look, names_a_file)) {
    if (!folder.empty() && fs::path(*image).is_relative())
      *image = fs::proximate(fs::absolute(*image), fs::absolute(folder)).string();
  }
  return to_short_look_file(look);
}

}  // namespace glow
