#include "io/labels/exif.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"

namespace glow {
namespace {

namespace tags {
constexpr uint16_t orientation = 274;
constexpr uint16_t x_resolution = 282;
constexpr uint16_t y_resolution = 283;
constexpr uint16_t resolution_unit = 296;
constexpr uint16_t details = 0x8769;
constexpr uint16_t colour_space = 0xa001;
constexpr uint16_t width = 0xa002;
constexpr uint16_t height = 0xa003;
constexpr uint16_t interop = 0xa005;
constexpr uint16_t interop_index = 1;
constexpr uint16_t images = 0xb002;
constexpr auto texts = std::to_array<std::pair<uint16_t, const char*>>({{269, "Title"},
                                                                        {270, "Description"},
                                                                        {305, "Software"},
                                                                        {306, "Creation Time"},
                                                                        {315, "Author"},
                                                                        {33432, "Copyright"}});
}  // namespace tags

constexpr uint32_t srgb_code = 1;
constexpr uint32_t uncalibrated_code = 0xffff;
constexpr size_t entry_bytes = 12;

/// Directories of tagged values, as in a TIFF file. Whatever lies beyond the bytes reads as 0.
class Directories {
 public:
  explicit Directories(std::string& bytes)
      : bytes_(bytes), order_(bytes.starts_with("II") ? std::endian::little : std::endian::big) {}

  uint32_t number(size_t at, size_t size) const { return number_at(bytes_, at, size, order_); }
  void set(size_t at, size_t size, uint32_t value) {
    if (at + size <= bytes_.size()) bytes_.replace(at, size, bytes_of(value, size, order_));
  }

  size_t first() const { return number(4, 4); }
  size_t end_of(size_t directory) const { return directory + 2 + entry_bytes * number(directory, 2); }

  /// Where the tag's entry has its value, or the place of a longer one. Past the end if there is no such tag.
  size_t find(size_t directory, uint16_t tag) const {
    for (size_t entry = directory + 2; directory > 0 && entry < end_of(directory); entry += entry_bytes) {
      if (number(entry, 2) == tag) return entry + 8;
    }
    return bytes_.size() + entry_bytes;
  }
  size_t follow(size_t directory, uint16_t tag) const { return number(find(directory, tag), 4); }

  std::string text(size_t directory, uint16_t tag) const {
    const size_t value = find(directory, tag);
    const size_t length = number(value - 4, 4);
    const size_t place = length > 4 ? number(value, 4) : value;
    if (place >= bytes_.size()) return "";
    const std::string_view stored = std::string_view(bytes_).substr(place, length);
    return to_utf8(trim(stored.substr(0, stored.find('\0'))));
  }

  /// For add(). Puts the values at the end, if they are too long for their entry.
  std::string entry_for(TiffTag tag) {
    const std::string head =
        bytes_of(tag.number, 2, order_) + bytes_of(tag.type, 2, order_) + bytes_of(tag.count, 4, order_);
    tag.values.resize(std::max<size_t>(tag.values.size(), 4));
    return head + (tag.values.size() > 4 ? bytes_of(append(tag.values), 4, order_) : tag.values);
  }
  std::string text_entry(uint16_t tag, const std::string& text) {
    constexpr int ascii = 2;
    return entry_for({tag, ascii, text.size() + 1, text + '\0'});
  }
  std::string short_entry(uint16_t tag, uint32_t value) {
    constexpr int short_integer = 3;
    return entry_for({tag, short_integer, 1, bytes_of(value, 2, order_)});
  }
  std::string ratio_entry(uint16_t tag, double value) {
    constexpr int rational = 5;
    const auto thousandths = static_cast<uint32_t>(std::min(std::round(1000 * value), 4e9));
    return entry_for({tag, rational, 1, bytes_of(thousandths, 4, order_) + bytes_of(1000, 4, order_)});
  }

  /// Writes the first directory again at the end, with these entries too, so that nothing else moves.
  void add(std::map<uint16_t, std::string> entries) {
    const size_t old = first();
    for (size_t entry = old + 2; entry + entry_bytes <= std::min(end_of(old), bytes_.size());
         entry += entry_bytes)
      entries.try_emplace(number(entry, 2), bytes_.substr(entry, entry_bytes));
    std::string directory = bytes_of(entries.size(), 2, order_);
    for (const auto& [tag, entry] : entries) directory += entry;
    set(4, 4, append(directory + bytes_of(number(end_of(old), 4), 4, order_)));
  }

 private:
  uint32_t append(const std::string& more) {
    bytes_.resize(bytes_.size() + bytes_.size() % 2);
    bytes_ += more;
    return bytes_.size() - more.size();
  }

  std::string& bytes_;
  std::endian order_;
};

/// Cameras say this in the place of a profile.
ColourSpace adobe_rgb() { return *known_colour_space("g22_adobergb"); }

void read_dpi(const Directories& exif, Metadata& metadata) {
  constexpr uint32_t centimetres = 3;
  const size_t ratio = exif.follow(exif.first(), tags::x_resolution);
  const uint32_t unit = exif.number(exif.find(exif.first(), tags::resolution_unit), 2);
  if (metadata.dpi || ratio == 0 || unit == 1 || exif.number(ratio, 4) == 0 || exif.number(ratio + 4, 4) == 0)
    return;
  metadata.dpi = (unit == centimetres ? 2.54 : 1) * exif.number(ratio, 4) / exif.number(ratio + 4, 4);
}

void relabel(Directories& exif, const ColourSpace& space) {
  const size_t details = exif.follow(exif.first(), tags::details);
  const size_t code = exif.find(details, tags::colour_space);
  const bool is_srgb = alike(space, srgb_space());
  if (is_srgb || exif.number(code, 2) == srgb_code)
    exif.set(code, 2, is_srgb ? srgb_code : uncalibrated_code);
}

}  // namespace

bool is_exif_time(std::string_view text) {
  return std::ranges::equal(text, std::string_view("0000:00:00 00:00:00"), [](char letter, char form) {
    return form == '0' ? letter >= '0' && letter <= '9' : letter == form;
  });
}

void read_exif(std::string_view bytes, Part& part) {
  if (constexpr std::string_view prefix("Exif\0\0", 6); bytes.starts_with(prefix))
    bytes.remove_prefix(prefix.size());
  if (bytes.size() < 8 || !(bytes.starts_with("II") || bytes.starts_with("MM"))) return;
  Metadata& metadata = part.metadata;
  const Directories exif(metadata.exif = bytes);
  if (const uint32_t turn = exif.number(exif.find(exif.first(), tags::orientation), 2);
      turn >= 1 && turn <= 8)
    part.orientation = static_cast<int>(turn);
  for (const auto& [tag, keyword] : tags::texts) {
    if (std::string text = exif.text(exif.first(), tag); !text.empty())
      metadata.text.try_emplace(keyword, std::move(text));
  }
  read_dpi(exif, metadata);

  const size_t details = exif.follow(exif.first(), tags::details);
  const uint32_t code = exif.number(exif.find(details, tags::colour_space), 2);
  if (!part.colour_space_assumed || !part.colour_space.profile.empty()) return;
  const bool is_adobe = code == uncalibrated_code &&
                        exif.text(exif.follow(details, tags::interop), tags::interop_index) == "R03";
  if (is_adobe) part.colour_space = adobe_rgb();
  part.colour_space_assumed = !is_adobe && code != srgb_code;
}

std::string exif_for(const Part& part, OnlyInExif needs) {
  const Metadata& metadata = part.metadata;
  std::string bytes = metadata.exif.empty() ? std::string("MM\0*\0\0\0\x08\0\0\0\0\0\0", 14) : metadata.exif;
  Directories exif(bytes);
  relabel(exif, part.colour_space);
  std::map<uint16_t, std::string> more;
  const size_t place = exif.find(exif.first(), tags::orientation);
  if (const uint32_t turn = std::max(exif.number(place, 2), 1U); std::cmp_not_equal(turn, part.orientation)) {
    if (place >= bytes.size())
      more[tags::orientation] = exif.short_entry(tags::orientation, part.orientation);
    exif.set(place, 2, part.orientation);
    // The thumbnail still lies as the pixels did.
    exif.set(exif.end_of(exif.first()), 4, 0);
  }
  for (const auto& [tag, keyword] : tags::texts) {
    const std::string text = metadata.text_of(keyword);
    const bool suits = std::string_view(keyword) != "Creation Time" || is_exif_time(text);
    if (needs.text && suits && !text.empty() && exif.text(exif.first(), tag).empty())
      more[tag] = exif.text_entry(tag, text);
  }
  if (needs.dpi && metadata.dpi && exif.follow(exif.first(), tags::x_resolution) == 0) {
    constexpr uint32_t inches = 2;
    more[tags::x_resolution] = exif.ratio_entry(tags::x_resolution, *metadata.dpi);
    more[tags::y_resolution] = exif.ratio_entry(tags::y_resolution, *metadata.dpi * part.pixel_aspect);
    more[tags::resolution_unit] = exif.short_entry(tags::resolution_unit, inches);
  }
  if (!more.empty()) exif.add(more);
  return more.empty() && metadata.exif.empty() ? "" : bytes;
}

std::string with_exif_size(std::string bytes, int width, int height) {
  constexpr uint32_t short_integer = 3;
  Directories exif(bytes);
  const size_t details = exif.follow(exif.first(), tags::details);
  for (const auto& [tag, pixels] : {std::pair{tags::width, width}, {tags::height, height}}) {
    const size_t value = exif.find(details, tag);
    exif.set(value, exif.number(value - 6, 2) == short_integer ? 2 : 4, pixels);
  }
  return bytes;
}

bool set_tiff_tags(std::string& file, const std::vector<TiffTag>& more) {
  constexpr uint32_t classic_tiff = 42;
  if (more.empty()) return true;
  Directories tiff(file);
  if (tiff.number(2, 2) != classic_tiff) return false;
  std::map<uint16_t, std::string> entries;
  for (const TiffTag& tag : more) entries[tag.number] = tiff.entry_for(tag);
  tiff.add(entries);
  return true;
}

std::string with_images_moved(std::string index, uint64_t first_size, int64_t shift) {
  constexpr size_t image_bytes = 16;
  Directories mpf(index);
  const size_t list = mpf.follow(mpf.first(), tags::images);
  const size_t end = std::min(index.size(), list + mpf.number(mpf.find(mpf.first(), tags::images) - 4, 4));
  for (size_t image = list; image < end; image += image_bytes) {
    const uint32_t place = mpf.number(image + 8, 4);
    place == 0 ? mpf.set(image + 4, 4, first_size) : mpf.set(image + 8, 4, place + shift);
  }
  return index;
}

}  // namespace glow
