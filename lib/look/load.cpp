#include "look/load.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "look/builtin.h"

namespace glow {
namespace {

namespace fs = std::filesystem;

/// `chain` is the files that have led here through their bases, and `name` is relative to the last of them.
/// So are the images of the result.
// NOLINTNEXTLINE(misc-no-recursion): bases nest, up to the limit below.
LookFile load_look(const std::string& name, const LookReader& reader, std::vector<std::string> chain) {
  constexpr size_t longest_chain = 16;
  if (find_builtin_look(name)) return parse_builtin_look(name);
  const fs::path given(name);
  const std::string path =
      ((chain.empty() ? fs::path() : fs::path(chain.back()).parent_path()) / given).string();
  std::error_code error;
  if (!given.has_extension() && !given.has_parent_path() && !fs::exists(path, error))
    fail_unknown_look(name, " or a file");

  const auto again = std::ranges::find_if(
      chain, [&](const std::string& earlier) { return fs::equivalent(earlier, path, error); });
  if (again != chain.end())
    fail_usage("the bases form a circle: {} -> {}", fmt::join(again, chain.end(), " -> "), path);
  if (chain.size() == longest_chain) fail_usage("the bases nest past the limit of {}", longest_chain);
  chain.push_back(path);

  const bool is_record = reader.is_an_image(path);
  LookFile file =
      parse_look_file(reader.read(path), is_record ? fmt::format("{}: {}", path, look_attribute) : path,
                      [&](const std::string& base) { return load_look(base, reader, chain); });
  // A look file's images lie beside it, wherever it is used from. An output records them as they were given.
  for (std::string* image : is_record ? std::vector<std::string*>{} : files_in(file.look, reader.is_an_image))
    *image = (given.parent_path() / *image).string();
  return file;
}

}  // namespace

Setting LookRequest::for_last_look(Setting setting) const {
  setting.group = names_.empty() || setting.field->is_of_whole_look ? 0 : names_.size() - 1;
  return setting;
}

void LookRequest::add_setting(Setting setting) {
  setting = for_last_look(std::move(setting));
  if (!setting.field->terms)
    std::erase_if(settings_, [&](const Setting& other) {
      return other.field == setting.field && other.group == setting.group;
    });
  settings_.push_back(std::move(setting));
}

void LookRequest::add(const std::string& name, const std::string& value) {
  name == "look" ? add_look(value) : add_setting({&find_field(name), value, name});
}

LookFile LookRequest::load(const LookReader& reader) const {
  LookFile all;
  if (!names_.empty()) all.look.glows.clear();
  for (size_t group = 0; group < names_.size(); ++group) {
    LookFile next = load_look(names_[group], reader, {});
    for (GlowSettings& glow : next.look.glows) glow.group = group;
    all.append(std::move(next), names_[group], settings_);
  }
  all.look = with_settings(std::move(all.look), settings_);
  for (const Setting& setting : settings_) {
    for (GlowSettings& glow : all.look.glows) {
      if (setting.field->name == "recover" && setting.is_for(glow)) glow.source.insists_on_recovery = true;
    }
  }
  check_conflicts(settings_, all.look);
  return all;
}

}  // namespace glow
