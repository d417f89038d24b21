#include "sequence/folder.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "io/files.h"
#include "io/frames.h"
#include "look/fields.h"
#include "sequence/movies.h"

namespace glow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_mark = "{name}";

/// Up to the last "/" before `position`.
std::string folder_before(const std::string& path, size_t position) {
  return path.substr(0, path.rfind('/', position) + 1);
}

/// The part of a template that is the same for every image. The tree of the inputs is mirrored there.
std::string root_of(const std::string& pattern) { return folder_before(pattern, pattern.find(name_mark)); }

std::string filled_in(const std::string& pattern, const Folder::Image& image) {
  const fs::path file(image.path);
  const std::string root = root_of(pattern);
  std::string rest = pattern.substr(root.size());
  replace_all(rest, name_mark, file.stem().string());
  return root + image.branch + rest + (pattern.ends_with('/') ? file.filename().string() : "");
}

bool is_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

}  // namespace

bool is_name_template(std::string_view path) { return path.ends_with('/') || path.contains(name_mark); }

Folder::Folder(FrameJob job, std::span<const std::string> inputs) : job_(std::move(job)) {
  for (const std::string& input : inputs) add(input);
  leave_out_masks();
  if (images_.empty()) fail("there are no images in {}", list_names(inputs));
  check();
}

FrameJob Folder::job_for(FrameJob job, const Image& image) {
  job.beauty.clear();
  for (const std::vector<std::string*>& names : {job.input_names(), job.output_names()}) {
    for (std::string* name : names) {
      if (is_name_template(*name)) *name = filled_in(*name, image);
    }
  }
  job.beauty = image.path;
  job.is_one_of_many = true;
  return job;
}

void Folder::add(const std::string& input) {
  if (is_folder(input)) return add_tree(input, "");
  if (is_there(input)) return add_file({input}, true);
  if (input.find_first_of("*?[") != std::string::npos) return add_matches(input);
  if (FramePattern(input).has_number()) fail_usage("{}: a sequence must be the only input", input);
  // It fails in its turn, as a missing frame does.
  if (!names_a_file(input)) fail("{}: there is no such file or folder", input);
  images_.push_back({input});
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders, whose links are not followed.
void Folder::add_tree(const std::string& folder, const std::string& branch) {
  std::error_code error;
  std::map<std::string, bool> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code unknown;
    entries[entry->path().filename()] = entry->is_directory(unknown) && !entry->is_symlink(unknown);
  }
  if (error) fail("{}: cannot read the folder: {}", folder, error.message());
  for (const auto& [name, has_more] : entries) {
    if (name.starts_with('.')) continue;
    const std::string path = fs::path(folder) / name;
    if (!has_more) add_file({path, branch}, false);
    if (has_more && !holds_outputs(path)) add_tree(path, branch + name + '/');
  }
}

void Folder::add_matches(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> cleanup(&found, globfree);
  if (glob(pattern.c_str(), GLOB_BRACE | GLOB_MARK | GLOB_NOSORT, nullptr, &found) != 0)
    fail("{}: no file matches it", pattern);
  const size_t root = folder_before(pattern, pattern.find_first_of("*?[{\\")).size();
  for (const std::string& path : std::set<std::string>(found.gl_pathv, found.gl_pathv + found.gl_pathc)) {
    const std::string folder = folder_before(path, std::string::npos);
    bool is_output = false;
    for (size_t end = folder.find('/', root); end != std::string::npos; end = folder.find('/', end + 1))
      is_output = is_output || holds_outputs(folder.substr(0, end));
    if (!is_output)
      path == folder ? add_tree(path, folder.substr(root))
                     : add_file({path, folder.substr(root)}, has_video_extension(pattern));
  }
}

void Folder::add_file(Image image, bool may_be_video) {
  if (fs::path(image.path).filename().string().starts_with('.')) return;
  // A folder of photographs often has a few videos among them, which would take far longer than all the rest.
  const bool is_wanted = format_for(image.path) || (may_be_video && has_video_extension(image.path));
  if (!is_wanted || is_folder(image.path)) return passed_over_.push_back(image.path);
  if (images_.size() == most_frames) fail("{}: is past the limit of {} images", image.path, most_frames);
  images_.push_back(std::move(image));
}

bool Folder::holds_outputs(const std::string& folder) const {
  return std::ranges::any_of(job_.files_written(), [&](const std::string& output) {
    return is_name_template(output) && file_identity(root_of(output) + ".") == file_identity(folder);
  });
}

// Masks often lie beside their beauties, or in a folder among them.
void Folder::leave_out_masks() {
  if (job_.files_read().size() == 1) return;
  std::set<std::string> masks;
  for (const Image& image : images_) {
    for (const std::string& path : job_for(job_, image).files_read()) {
      if (file_identity(path) != file_identity(image.path)) masks.insert(file_identity(path));
    }
  }
  std::erase_if(images_, [&](const Image& image) { return masks.contains(file_identity(image.path)); });
}

void Folder::check() const {
  // An option applies to the outputs that can take it, so it is checked against one of each format.
  FrameJob every_format = job(0);
  std::set<const Format*> formats;
  std::map<std::string, size_t> makers;
  every_format.outputs.clear();
  every_format.glow_out.clear();
  for (size_t index = 0; index < size(); ++index) {
    for (const std::string& output : job(index).files_written()) {
      const auto [maker, is_new] = makers.try_emplace(output, index);
      if (!is_new && maker->second != index)
        fail_usage("{}: would be written twice, from {} and from {}", output, images_[maker->second].path,
                   images_[index].path);
      // A movie's format is settled only when its turn comes.
      if (!names_a_movie(output) && formats.insert(format_for(output)).second)
        every_format.outputs.push_back(output);
    }
  }
  if (!every_format.outputs.empty()) check_options(every_format);
  if (job_.frame || std::ranges::none_of(job_.looks(), is_animated)) return;
  for (size_t index = 0; index < size(); ++index) {
    if (!involves_a_movie(job(index))) check_frame_number(job(index));
  }
}

}  // namespace glow
