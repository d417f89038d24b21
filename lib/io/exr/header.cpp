#include "io/exr/header.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "io/labels/exif.h"
#include "io/labels/stamp.h"

namespace glow::exr {
namespace {

Box to_box(const exr_attr_box2i_t& box) { return {{box.min.x, box.max.x + 1}, {box.min.y, box.max.y + 1}}; }

void read_attribute(const exr_attribute_t& attribute, Header& header) {
  Part& part = header.part;
  const std::string_view name = attribute.name;
  if (attribute.type == EXR_ATTR_STRING) {
    part.text[attribute.name] = to_string(*attribute.string);
  } else if (attribute.type == EXR_ATTR_BOX2I && name == "dataWindow") {
    part.data = to_box(*attribute.box2i);
  } else if (attribute.type == EXR_ATTR_BOX2I && name == "displayWindow") {
    part.display = to_box(*attribute.box2i);
  } else if (attribute.type == EXR_ATTR_FLOAT && name == "pixelAspectRatio") {
    part.pixel_aspect = attribute.f;
  } else if (attribute.type == EXR_ATTR_FLOAT && name == "xDensity") {
    if (attribute.f > 0 && attribute.f < 1e7) part.metadata.dpi = attribute.f;
  } else if (attribute.type == EXR_ATTR_TIMECODE && name == "timeCode") {
    part.metadata.timecode = {attribute.timecode->time_and_flags, attribute.timecode->user_data};
  } else if (attribute.type == EXR_ATTR_CHROMATICITIES && name == "chromaticities") {
    const exr_attr_chromaticities_t& c = *attribute.chromaticities;
    const Primaries primaries{c.red_x,  c.red_y,  c.green_x, c.green_y,
                              c.blue_x, c.blue_y, c.white_x, c.white_y};
    if (is_usable(primaries)) part.colour_space.primaries = primaries;
  } else if (attribute.type == EXR_ATTR_STRING_VECTOR && name == "multiView") {
    for (int i = 0; i < attribute.stringvector->n_strings; ++i) {
      part.views.push_back(to_string(attribute.stringvector->strings[i]));
    }
  } else if (attribute.type == EXR_ATTR_CHLIST && name == "channels") {
    header.storage.channels = {attribute.chlist->entries,
                               static_cast<size_t>(attribute.chlist->num_channels)};
  }
}

void list_channels(Header& header) {
  Storage& storage = header.storage;
  const auto has = [&](const std::string& name) {
    return std::ranges::any_of(storage.channels,
                               [&](const auto& channel) { return to_string(channel.name) == name; });
  };
  for (size_t index = 0; index < storage.channels.size(); ++index) {
    const exr_attr_chlist_entry_t& channel = storage.channels[index];
    const std::string name = to_string(channel.name);
    const std::string prefix = name.substr(0, name.rfind('.') + 1);
    const std::string suffix = name.substr(prefix.size());
    const bool subsampled = channel.x_sampling != 1 || channel.y_sampling != 1;
    storage.subsampled = storage.subsampled || subsampled;

    const bool is_luminance_chroma = (suffix == "Y" || suffix == "RY" || suffix == "BY") &&
                                     has(prefix + "Y") && has(prefix + "RY") && has(prefix + "BY") &&
                                     !has(prefix + "R");
    if (!is_luminance_chroma) {
      if (subsampled)
        header.part.unreadable = fmt::format("the channel {} is subsampled; save it at full size", name);
      header.part.channels.push_back({name, sample_type(channel.pixel_type)});
      storage.origins.push_back({index});
    }
    for (size_t c = 0; c < 3 && is_luminance_chroma && suffix == "Y"; ++c) {
      header.part.channels.push_back({prefix + "RGB"[c], SampleType::half});
      storage.origins.push_back({c, prefix.substr(0, prefix.rfind('.'))});
    }
  }
}

/// The standard attributes that are usual keywords elsewhere.
constexpr auto keywords = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"comments", "Description"}, {"owner", "Copyright"}, {"capDate", "Creation Time"}});

/// Whether an attribute of this name says how an EXR file is to be read, and so means nothing in another.
bool is_structural(std::string_view name) {
  constexpr std::string_view names =
      "name,type,version,view,multiView,channels,compression,dataWindow,displayWindow,lineOrder,"
      "pixelAspectRatio,"
      "screenWindowCenter,screenWindowWidth,tiles,chunkCount,chromaticities,colorInteropID,timeCode,timecode,"
      "xDensity,BlenderMultiChannel";
  return is_listed(names, name) || name.starts_with("cryptomatte/") || name.starts_with("glowtool:") ||
         name.starts_with("oiio:");
}

void read_text(Part& part) {
  for (const auto& [name, text] : part.text) {
    const auto* usual =
        std::ranges::find(keywords, name, &std::pair<std::string_view, std::string_view>::first);
    if (name == stamp_name) part.metadata.stamp = text;
    if (!is_structural(name) && !text.empty())
      part.metadata.text[usual == keywords.end() ? name : std::string(usual->second)] = to_utf8(text);
  }
}

/// The ID wins over chromaticities, which programs often leave as they found them.
void read_interop_id(const Part& labelled, Part& part) {
  const auto id = labelled.text.find(interop_attribute);
  if (id == labelled.text.end() || id->second == "data" || id->second == "unknown" || id->second.empty())
    return;
  if (const auto space = known_colour_space(id->second); space && space->primaries) {
    part.colour_space = *space;
  } else if (!part.colour_space.primaries) {
    part.foreign_label = id->second;
  }
}

}  // namespace

std::map<std::string, std::string> text_attributes(const Metadata& metadata) {
  constexpr size_t longest_name = 255;
  std::map<std::string, std::string> attributes;
  for (const auto& [keyword, text] : metadata.text) {
    const auto* usual =
        std::ranges::find(keywords, keyword, &std::pair<std::string_view, std::string_view>::second);
    const bool is_usual = usual != keywords.end() && (usual->first != "capDate" || is_exif_time(text));
    if (!is_structural(keyword) && keyword.size() <= longest_name)
      attributes[is_usual ? std::string(usual->first) : keyword] = text;
  }
  if (const std::string remark = metadata.remark(); !remark.empty()) attributes["comments"] = remark;
  return attributes;
}

Header read_header(exr_const_context_t context, int index, const std::string& path, const Part* first) {
  const auto ensure = [&](exr_result_t result) { check(result, path, "the EXR header is damaged"); };
  Header header;
  auto& [part, storage] = header;
  int32_t count = 0;
  ensure(exr_get_attribute_count(context, index, &count));
  for (int32_t i = 0; i < count; ++i) {
    const exr_attribute_t* attribute = nullptr;
    ensure(exr_get_attribute_by_index(context, index, EXR_ATTR_LIST_FILE_ORDER, i, &attribute));
    read_attribute(*attribute, header);
  }
  list_channels(header);
  read_text(part);
  read_interop_id(first && !part.text.contains(interop_attribute) ? *first : part, part);
  if (part.text.contains("name")) part.name = part.text["name"];
  if (part.text.contains("view")) part.views.insert(part.views.begin(), part.text["view"]);
  if (!part.views.empty()) part.view = part.views[0];

  ensure(exr_get_storage(context, index, &storage.kind));
  ensure(exr_get_compression(context, index, &storage.compression));
  part.compression = compression_name(storage.compression);
  storage.grid = {part.data, storage.kind == EXR_STORAGE_TILED || storage.kind == EXR_STORAGE_DEEP_TILED,
                  part.data.width()};
  if (storage.grid.tiled) {
    ensure(exr_get_tile_sizes(context, index, 0, 0, &storage.grid.chunk_width, &storage.grid.chunk_height));
    int32_t levels_across = 0;
    int32_t levels_down = 0;
    ensure(exr_get_tile_levels(context, index, &levels_across, &levels_down));
    part.has_mip_levels = levels_across > 1 || levels_down > 1;
  } else {
    ensure(exr_get_scanlines_per_chunk(context, index, &storage.grid.chunk_height));
  }
  part.block_rows = storage.grid.chunk_height;
  if (storage.kind != EXR_STORAGE_SCANLINE && storage.kind != EXR_STORAGE_TILED) {
    part.unreadable = "it is a deep image; flatten it first";
  }
  return header;
}

}  // namespace glow::exr
