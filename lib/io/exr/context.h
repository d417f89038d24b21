#pragma once

#include <openexr.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "image/plane.h"

// What reading and writing share of OpenEXR's Core library.
namespace glow::exr {

struct FinishContext {
  void operator()(exr_context_t context) const { exr_finish(&context); }
};
using Context = std::unique_ptr<std::remove_pointer_t<exr_context_t>, FinishContext>;

struct EncodePipeline : exr_encode_pipeline_t {
  EncodePipeline() : exr_encode_pipeline_t(EXR_ENCODE_PIPELINE_INITIALIZER) {}
  ~EncodePipeline() {
    if (context) exr_encoding_destroy(context, this);
  }
  EncodePipeline(const EncodePipeline&) = delete;
  EncodePipeline& operator=(const EncodePipeline&) = delete;
};

/// Keeps the library's messages for check(), where it would print them.
exr_context_initializer_t initializer();

/// Throws an Error that reads "`path`: `what`: the library's message" unless `result` is success.
void check(exr_result_t result, std::string_view path, std::string_view what);

std::string_view compression_name(exr_compression_t compression);
exr_compression_t compression_named(std::string_view name);
inline bool is_zip(exr_compression_t c) { return c == EXR_COMPRESSION_ZIP || c == EXR_COMPRESSION_ZIPS; }

/// Call before threads run the library's codec for `compression`.
void prepare_codec(exr_compression_t compression);

SampleType sample_type(exr_pixel_type_t type);
exr_pixel_type_t pixel_type(SampleType type);

std::string to_string(const exr_attr_string_t& text);

/// How the full-size image of a part is cut into chunks.
struct Grid {
  Box data;
  bool tiled = false;
  int chunk_width = 0;
  int chunk_height = 0;

  struct Chunk {
    int column;
    int row;
    Box box;
  };
  /// Those that hold any of `rows`, in file order.
  std::vector<Chunk> chunks(Range rows) const;
};

/// Points a coding pipeline's channel at the corner `box` of `plane`, or at nothing if that is empty.
void bind_channel(exr_coding_channel_info_t& channel, const Plane& plane, const Box& box);

}  // namespace glow::exr
