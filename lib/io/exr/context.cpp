#include "io/exr/context.h"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <utility>

#include "base/error.h"

namespace glow::exr {
namespace {

static_assert(std::endian::native == std::endian::little, "chunks are packed without swapping bytes");

// The first message after a call is the cause, and later ones only pass it on.
thread_local std::string first_message;

constexpr std::array<std::string_view, 12> compression_names{
    "none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab", "htj2k256", "htj2k32"};

void compress_a_block_with_dwa() {
  const auto ensure = [](exr_result_t result) { check(result, "OpenEXR", "cannot start its DWA codec"); };
  const exr_context_initializer_t settings = initializer();
  exr_context_t started = nullptr;
  ensure(exr_start_temporary_context(&started, "DWA", &settings));
  const Context context(started);
  ensure(exr_initialize_required_attr_simple(started, 0, 8, 8, EXR_COMPRESSION_DWAA));
  ensure(exr_add_channel(started, 0, "Y", EXR_PIXEL_HALF, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  exr_attr_box2i_t window{};
  ensure(exr_get_data_window(started, 0, &window));
  exr_chunk_info_t info{};
  ensure(exr_chunk_default_initialize(started, 0, &window, 0, 0, &info));

  std::array<uint16_t, 64> black{};
  EncodePipeline pipeline;
  ensure(exr_encoding_initialize(started, 0, &info, &pipeline));
  pipeline.packed_buffer = black.data();
  pipeline.packed_bytes = sizeof black;
  ensure(exr_compress_chunk(&pipeline));
}

}  // namespace

// The library picks its DWA routines for the processor on first use, without a lock. A thread that comes
// meanwhile gets the plain ones, which round differently.
void prepare_codec(exr_compression_t compression) {
  static std::once_flag once;
  if (compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB)
    std::call_once(once, compress_a_block_with_dwa);
}

exr_context_initializer_t initializer() {
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* message) {
    if (first_message.empty()) first_message = message;
  };
  return settings;
}

void check(exr_result_t result, std::string_view path, std::string_view what) {
  const std::string message = std::exchange(first_message, {});
  if (result == EXR_ERR_SUCCESS) return;
  if (result == EXR_ERR_OUT_OF_MEMORY) throw std::bad_alloc();
  fail("{}: {}: {}", path, what, message.empty() ? exr_get_default_error_message(result) : message);
}

std::string_view compression_name(exr_compression_t compression) {
  const auto index = static_cast<size_t>(compression);
  return index < compression_names.size() ? compression_names[index] : "unknown";
}

exr_compression_t compression_named(std::string_view name) {
  return static_cast<exr_compression_t>(std::ranges::find(compression_names, name) -
                                        compression_names.begin());
}

SampleType sample_type(exr_pixel_type_t type) {
  if (type == EXR_PIXEL_UINT) return SampleType::uint32;
  return type == EXR_PIXEL_HALF ? SampleType::half : SampleType::float32;
}

exr_pixel_type_t pixel_type(SampleType type) {
  if (type == SampleType::uint32) return EXR_PIXEL_UINT;
  return type == SampleType::half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
}

std::string to_string(const exr_attr_string_t& text) {
  return text.str ? std::string(text.str, text.length) : "";
}

std::vector<Grid::Chunk> Grid::chunks(Range rows) const {
  std::vector<Chunk> found;
  rows = overlap(rows, data.y);
  if (rows.empty()) return found;
  for (int row = (rows.begin - data.y.begin) / chunk_height; data.y.begin + row * chunk_height < rows.end;
       ++row) {
    const Range down = overlap(Range{0, chunk_height}.moved(data.y.begin + row * chunk_height), data.y);
    for (int column = 0; const Range across : cut(data.x, chunk_width))
      found.push_back({column++, row, {across, down}});
  }
  return found;
}

void bind_channel(exr_coding_channel_info_t& channel, const Plane& plane, const Box& box) {
  channel.user_pixel_stride = channel.user_bytes_per_element;
  channel.user_line_stride = static_cast<int32_t>(plane.stride() * channel.user_bytes_per_element);
  channel.decode_to_ptr = plane.empty() ? nullptr : plane.cropped(box).row<uint8_t>(box.y.begin).data();
}

}  // namespace glow::exr
