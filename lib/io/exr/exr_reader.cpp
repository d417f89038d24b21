#include "io/exr/exr_reader.h"

#include "base/error.h"
#include "io/exr/limits.h"
#include "io/module.h"

namespace glow {
namespace {

constexpr std::string_view damaged = "the EXR file is incomplete or damaged";

struct DecodePipeline : exr_decode_pipeline_t {
  DecodePipeline() : exr_decode_pipeline_t(EXR_DECODE_PIPELINE_INITIALIZER) {}
  ~DecodePipeline() {
    if (context) exr_decoding_destroy(context, this);
  }
  DecodePipeline(const DecodePipeline&) = delete;
  DecodePipeline& operator=(const DecodePipeline&) = delete;
};

}  // namespace

ExrReader::ExrReader(const std::string& path) : Reader(path, format_named("openexr")) {
  exr::check_limits(path);
  const exr_context_initializer_t settings = exr::initializer();
  exr_context_t context = nullptr;
  const exr_result_t opened = exr_start_read(&context, path.c_str(), &settings);
  context_.reset(context);
  ensure(opened);

  int count = 0;
  ensure(exr_get_count(context, &count));
  for (int index = 0; index < count; ++index) {
    auto [part, storage] = exr::read_header(context, index, path, parts_.empty() ? nullptr : parts_.data());
    parts_.push_back(std::move(part));
    storage_.push_back(std::move(storage));
  }
  // The library rebuilds an empty table of chunks, which exrmultipart leaves in files that are whole. What it
  // cannot find then is missing, as from a render that is still being written.
  for (int index = 0; index < count; ++index) ensure(exr_validate_chunk_table(context, index));
}

void ExrReader::ensure(exr_result_t result) const { exr::check(result, path(), damaged); }

exr_chunk_info_t ExrReader::locate(size_t part, const Address& address) const {
  const exr::Grid& grid = storage_[part].grid;
  const auto index = static_cast<int>(part);
  exr_chunk_info_t info{};
  ensure(grid.tiled ? exr_read_tile_chunk_info(context(), index, address.column, address.row, address.level_x,
                                               address.level_y, &info)
                    : exr_read_scanline_chunk_info(
                          context(), index, grid.data.y.begin + address.row * grid.chunk_height, &info));
  return info;
}

ExrReader::StoredChunk ExrReader::load(size_t part, const Address& address) const {
  const exr_chunk_info_t info = locate(part, address);
  StoredChunk chunk{info, exr::Bytes::make(info.packed_size)};
  if (info.type == EXR_STORAGE_SCANLINE || info.type == EXR_STORAGE_TILED) {
    ensure(exr_read_chunk(context(), static_cast<int>(part), &info, chunk.pixels.data.get()));
  } else {
    chunk.sample_counts = exr::Bytes::make(info.sample_count_table_size);
    ensure(exr_read_deep_chunk(context(), static_cast<int>(part), &info, chunk.pixels.data.get(),
                               chunk.sample_counts.data.get()));
  }
  return chunk;
}

void ExrReader::for_each_stored_chunk(size_t part,
                                      const std::function<void(const StoredChunk&)>& visit) const {
  const exr::Grid& grid = storage_[part].grid;
  if (!grid.tiled) {
    for (const auto& chunk : grid.chunks(grid.data.y)) visit(load(part, {0, chunk.row}));
    return;
  }
  const auto index = static_cast<int>(part);
  exr_tile_level_mode_t mode{};
  Address levels{};
  ensure(exr_get_tile_descriptor(context(), index, nullptr, nullptr, &mode, nullptr));
  ensure(exr_get_tile_levels(context(), index, &levels.level_x, &levels.level_y));
  for (int level = 0; level < levels.level_x * levels.level_y; ++level) {
    const int level_x = level % levels.level_x;
    const int level_y = level / levels.level_x;
    if (mode != EXR_TILE_RIPMAP_LEVELS && level_x != level_y) continue;
    int32_t columns = 0;
    int32_t rows = 0;
    ensure(exr_get_tile_counts(context(), index, level_x, level_y, &columns, &rows));
    for (int tile = 0; tile < columns * rows; ++tile)
      visit(load(part, {tile % columns, tile / columns, level_x, level_y}));
  }
}

void ExrReader::decode(size_t part, std::span<const exr::Grid::Chunk> chunks,
                       std::span<const Plane> planes) const {
  const auto index = static_cast<int>(part);
  exr::prepare_codec(storage_[part].compression);
  DecodePipeline pipeline;
  for (const auto& [column, row, box] : chunks) {
    if (exr::is_predicted(storage_[part].compression) && !storage_[part].subsampled) {
      if (exr::unpack_chunk(storage_[part].compression, load(part, {column, row}).pixels, planes, box))
        continue;
      fail("{}: {}: the pixels from row {} cannot be decompressed", path(), damaged, box.y.begin);
    }
    const exr_chunk_info_t info = locate(part, {column, row});
    ensure((pipeline.context ? exr_decoding_update : exr_decoding_initialize)(context(), index, &info,
                                                                              &pipeline));
    for (size_t c = 0; c < planes.size(); ++c) exr::bind_channel(pipeline.channels[c], planes[c], box);
    ensure(exr_decoding_choose_default_routines(context(), index, &pipeline));
    ensure(exr_decoding_run(context(), index, &pipeline));
  }
}

const RgbPlanes& ExrReader::converted(size_t part, const std::string& layer) const {
  const std::scoped_lock lock(mutex_);
  RgbPlanes& colour = converted_[{part, layer}];
  if (colour[0].empty()) colour = luminance_chroma_module()(path(), static_cast<int>(part), layer);
  return colour;
}

std::vector<Plane> ExrReader::read(size_t part, std::span<const size_t> channels, Range rows) const {
  if (!parts_[part].unreadable.empty()) fail("{}: {}", path(), parts_[part].unreadable);
  const exr::Storage& storage = storage_[part];
  const auto chunks = storage.grid.chunks(rows);
  const Box covered = chunks.empty() ? Box{} : hull(chunks.front().box, chunks.back().box);

  std::vector<Plane> stored;
  for (const auto& channel : storage.channels)
    stored.emplace_back(exr::sample_type(channel.pixel_type), Box{});
  std::vector<Plane> planes;
  bool needs_decoding = false;
  for (const size_t channel : channels) {
    const auto& [index, layer] = storage.origins[channel];
    if (!layer && stored[index].empty()) stored[index] = Plane(stored[index].type(), covered);
    planes.push_back((layer ? converted(part, *layer)[index] : stored[index]).cropped({covered.x, rows}));
    needs_decoding = needs_decoding || !layer;
  }
  if (needs_decoding) decode(part, chunks, stored);
  return planes;
}

}  // namespace glow
