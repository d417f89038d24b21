#include "io/exr/exr_writer.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <exception>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "io/exr/exr_reader.h"
#include "io/labels/stamp.h"

namespace glow {
namespace {

exr_attr_box2i_t to_exr(const Box& box) {
  exr_attr_box2i_t corners{};
  corners.min.x = box.x.begin;
  corners.min.y = box.y.begin;
  corners.max.x = box.x.end - 1;
  corners.max.y = box.y.end - 1;
  return corners;
}

class ExrWriter final : public Writer {
 public:
  ExrWriter(const WriteRequest& request, OutputFile& file)
      : file_(file),
        origin_(request.origin_as<ExrReader>()),
        index_(origin_ ? static_cast<int>(request.origin_part) : 0),
        part_count_(origin_ ? static_cast<int>(origin_->parts().size()) : 1),
        compression_(exr::compression_named(request.compression.name)),
        packs_itself_(exr::is_predicted(compression_) && !request.compression.level) {
    exr::prepare_codec(compression_);
    start();
    for (int part = 0; part < part_count_; ++part) declare_part(part, request);
    ensure(exr_write_header(context_.get()));
    order_.resize(request.part.channels.size());
    std::ranges::iota(order_, 0);
    std::ranges::sort(order_, {},
                      [&](size_t c) -> const std::string& { return request.part.channels[c].name; });
  }

  int block_rows() const override { return grid_.chunk_height; }

  Commit encode(std::span<const Plane> planes) override {
    std::vector<Plane> sorted;
    sorted.reserve(order_.size());
    for (const size_t channel : order_) sorted.push_back(planes[channel]);
    exr::EncodePipeline pipeline;
    std::vector<ExrReader::StoredChunk> chunks;
    for (const auto& [column, row, box] : grid_.chunks(planes[0].box().y)) {
      exr_chunk_info_t info{};
      ensure_encoded(grid_.tiled ? exr_write_tile_chunk_info(context_.get(), index_, column, row, 0, 0, &info)
                                 : exr_write_scanline_chunk_info(context_.get(), index_, box.y.begin, &info));
      chunks.push_back({info, packs_itself_ ? exr::pack_chunk(compression_, sorted, box)
                                            : compress(pipeline, info, sorted, box)});
    }
    return [this, chunks = std::move(chunks)] {
      copy_parts_before(index_);
      for (const auto& chunk : chunks) write_chunk(index_, chunk);
    };
  }

  void finish() override {
    copy_parts_before(part_count_);
    exr_context_t context = context_.release();
    ensure(exr_finish(&context));
  }

 private:
  void ensure_encoded(exr_result_t result) const { exr::check(result, file_.path(), "cannot write"); }

  /// For calls that may write: the file's own error says more than the library's.
  void ensure(exr_result_t result) const {
    if (write_error_) std::rethrow_exception(write_error_);
    ensure_encoded(result);
  }

  void start() {
    exr_context_initializer_t settings = exr::initializer();
    settings.user_data = this;
    settings.write_fn = [](exr_const_context_t, void* user, const void* bytes, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t) -> int64_t {
      auto& self = *static_cast<ExrWriter*>(user);
      try {
        self.file_.write_at(offset, {static_cast<const std::byte*>(bytes), size});
        return static_cast<int64_t>(size);
      } catch (...) {
        self.write_error_ = std::current_exception();
        return -1;
      }
    };
    exr_context_t context = nullptr;
    const exr_result_t started =
        exr_start_write(&context, file_.path().c_str(), EXR_WRITE_FILE_DIRECTLY, &settings);
    context_.reset(context);
    ensure(started);
    ensure(exr_set_longname_support(context, 1));
  }

  void declare_part(int part, const WriteRequest& request) {
    exr_context_t context = context_.get();
    const std::string name = origin_ ? origin_->parts()[part].name : "";
    const exr_storage_t kind = origin_ ? origin_->storage(part).kind : EXR_STORAGE_SCANLINE;
    ensure(exr_add_part(context, name.empty() ? nullptr : name.c_str(), kind, nullptr));
    // Chunks are written from the top down, whatever order the origin had them in.
    ensure(exr_set_lineorder(context, part, EXR_LINEORDER_INCREASING_Y));
    if (part == index_) declare_pixels(request);
    for (const TextAttribute& text : request.text) {
      if (origin_ && std::cmp_not_equal(text.part, part)) continue;
      ensure(exr_attr_set_string(context, part, text.name.c_str(), text.value.c_str()));
    }
    if (const std::string& stamp = request.part.metadata.stamp; part == index_ && !stamp.empty())
      ensure(exr_attr_set_string(context, part, std::string(stamp_name).c_str(), stamp.c_str()));
    // Padding changes it, and every part must have the same.
    const exr_attr_box2i_t display = to_exr(request.part.display);
    ensure(exr_set_display_window(context, part, &display));
    origin_ ? copy_attributes(part) : declare_fresh_attributes(request.part);
    if (!request.keeps_label()) label_colour(part, request.part.colour_space);
  }

  void copy_attributes(int part) {
    int32_t count = 0;
    ensure(exr_get_attribute_count(origin_->context(), part, &count));
    // The library's own copy fails on a type that it does not know, unless that attribute is there already.
    for (int32_t i = 0; i < count; ++i) {
      const exr_attribute_t* attribute = nullptr;
      ensure(exr_get_attribute_by_index(origin_->context(), part, EXR_ATTR_LIST_FILE_ORDER, i, &attribute));
      if (attribute->type != EXR_ATTR_OPAQUE) continue;
      ensure(exr_attr_set_user(context_.get(), part, attribute->name, attribute->type_name,
                               attribute->opaque->size, attribute->opaque->packed_data));
    }
    ensure(exr_copy_unset_attributes(context_.get(), part, origin_->context(), part));
  }

  /// In every part, because parts must agree on their chromaticities.
  void label_colour(int part, const ColourSpace& space) {
    if (space.primaries && !space.needs_ocio()) {
      const auto chromaticities = std::bit_cast<exr_attr_chromaticities_t>(*space.primaries);
      ensure(exr_attr_set_chromaticities(context_.get(), part, "chromaticities", &chromaticities));
    }
    const char* older = nullptr;
    const bool has_id =
        exr_attr_get_string(context_.get(), part, exr::interop_attribute, nullptr, &older) == EXR_ERR_SUCCESS;
    if (has_id && part != index_ && older == std::string_view("data")) return;
    const auto id = space.primaries ? interop_id(space) : std::nullopt;
    if (has_id || (id && part == 0))
      ensure(
          exr_attr_set_string(context_.get(), part, exr::interop_attribute, id.value_or("unknown").c_str()));
  }

  void declare_pixels(const WriteRequest& request) {
    exr_context_t context = context_.get();
    const Part& part = request.part;
    for (const Channel& channel : part.channels) {
      ensure(exr_add_channel(context, index_, channel.name.c_str(), exr::pixel_type(channel.type),
                             perceptual_treatment(channel.name), 1, 1));
    }
    const exr_attr_box2i_t data = to_exr(part.data);
    ensure(exr_set_data_window(context, index_, &data));
    ensure(exr_set_compression(context, index_, compression_));
    if (const auto level = request.compression.level) {
      ensure(exr::is_zip(compression_)
                 ? exr_set_zip_compression_level(context, index_, *level)
                 : exr_set_dwa_compression_level(context, index_, static_cast<float>(*level)));
    }

    grid_ = {part.data, false, part.data.width(), exr_compression_lines_per_chunk(compression_)};
    if (!origin_) return;
    if (origin_->storage(index_).grid.tiled) {
      uint32_t width = 0;
      uint32_t height = 0;
      exr_tile_round_mode_t rounding{};
      ensure(exr_get_tile_descriptor(origin_->context(), index_, &width, &height, nullptr, &rounding));
      ensure(exr_set_tile_descriptor(context, index_, width, height, EXR_TILE_ONE_LEVEL, rounding));
      const auto side = [](uint32_t pixels) {
        return static_cast<int>(std::min<int64_t>(pixels, limits::side));
      };
      grid_ = {part.data, true, side(width), side(height)};
    }
    // In a single-part file the library would copy a stale count.
    if (const exr_attribute_t* count = nullptr;
        exr_get_attribute_by_name(origin_->context(), index_, "chunkCount", &count) == EXR_ERR_SUCCESS) {
      ensure(exr_set_chunk_count(context, index_, static_cast<int32_t>(grid_.chunks(part.data.y).size())));
    }
  }

  exr_perceptual_treatment_t perceptual_treatment(const std::string& name) const {
    const auto is_linear = [&](const auto& channel) {
      return channel.p_linear && exr::to_string(channel.name) == name;
    };
    return origin_ && std::ranges::any_of(origin_->storage(index_).channels, is_linear)
               ? EXR_PERCEPTUALLY_LINEAR
               : EXR_PERCEPTUALLY_LOGARITHMIC;
  }

  void declare_fresh_attributes(const Part& part) {
    const exr_attr_box2i_t display = to_exr(part.display);
    const exr_attr_box2i_t data = to_exr(part.data);
    const exr_attr_v2f_t centre{};
    ensure(exr_initialize_required_attr(context_.get(), 0, &display, &data,
                                        static_cast<float>(part.pixel_aspect), &centre, 1,
                                        EXR_LINEORDER_INCREASING_Y, compression_));
    const Metadata& metadata = part.metadata;
    for (const auto& [name, text] : exr::text_attributes(metadata))
      ensure(exr_attr_set_string(context_.get(), 0, name.c_str(), text.c_str()));
    if (metadata.dpi)
      ensure(exr_attr_set_float(context_.get(), 0, "xDensity", static_cast<float>(*metadata.dpi)));
    if (metadata.timecode) {
      const auto timecode = std::bit_cast<exr_attr_timecode_t>(*metadata.timecode);
      ensure(exr_attr_set_timecode(context_.get(), 0, "timeCode", &timecode));
    }
  }

  exr::Bytes compress(exr::EncodePipeline& pipeline, const exr_chunk_info_t& info,
                      std::span<const Plane> planes, const Box& box) const {
    exr_const_context_t context = context_.get();
    ensure_encoded((pipeline.context ? exr_encoding_update : exr_encoding_initialize)(context, index_, &info,
                                                                                      &pipeline));
    for (size_t c = 0; c < planes.size(); ++c) exr::bind_channel(pipeline.channels[c], planes[c], box);
    ensure_encoded(exr_encoding_choose_default_routines(context, index_, &pipeline));
    pipeline.yield_until_ready_fn = nullptr;
    pipeline.write_fn = nullptr;
    ensure_encoded(exr_encoding_run(context, index_, &pipeline));
    // A chunk that does not shrink is stored raw, and not every codec puts it in the compressed buffer then.
    const bool shrank = pipeline.compressed_bytes < pipeline.packed_bytes;
    exr::Bytes bytes = exr::Bytes::make(shrank ? pipeline.compressed_bytes : pipeline.packed_bytes);
    std::memcpy(bytes.data.get(), shrank ? pipeline.compressed_buffer : pipeline.packed_buffer, bytes.size);
    return bytes;
  }

  void write_chunk(int part, const ExrReader::StoredChunk& chunk) const {
    const auto& [info, pixels, counts] = chunk;
    exr_context_t context = context_.get();
    switch (info.type) {
      case EXR_STORAGE_SCANLINE:
        return ensure(exr_write_scanline_chunk(context, part, info.start_y, pixels.data.get(), pixels.size));
      case EXR_STORAGE_TILED:
        return ensure(exr_write_tile_chunk(context, part, info.start_x, info.start_y, info.level_x,
                                           info.level_y, pixels.data.get(), pixels.size));
      case EXR_STORAGE_DEEP_SCANLINE:
        return ensure(exr_write_deep_scanline_chunk(context, part, info.start_y, pixels.data.get(),
                                                    pixels.size, info.unpacked_size, counts.data.get(),
                                                    counts.size));
      default:
        return ensure(exr_write_deep_tile_chunk(context, part, info.start_x, info.start_y, info.level_x,
                                                info.level_y, pixels.data.get(), pixels.size,
                                                info.unpacked_size, counts.data.get(), counts.size));
    }
  }

  /// Parts must be written in turn. The untouched ones are copied as they are stored.
  void copy_parts_before(int end) {
    for (; next_part_ < end; ++next_part_) {
      if (next_part_ == index_) continue;
      origin_->for_each_stored_chunk(next_part_, [&](const auto& chunk) { write_chunk(next_part_, chunk); });
    }
  }

  OutputFile& file_;
  const ExrReader* origin_;
  int index_;
  int part_count_;
  exr_compression_t compression_;
  bool packs_itself_;
  exr::Grid grid_;
  /// The request's channels in the file's order.
  std::vector<size_t> order_;
  int next_part_ = 0;
  std::exception_ptr write_error_;
  exr::Context context_;
};

}  // namespace

std::unique_ptr<Writer> create_exr_writer(const WriteRequest& request, OutputFile& file) {
  return std::make_unique<ExrWriter>(request, file);
}

}  // namespace glow
