#include "io/exr/header.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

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

}  // namespace

Header read_header(exr_const_context_t context, int index, const std::string& path) {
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
    if (levels_across > 1 || levels_down > 1) part.unread = "smaller mip levels";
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
