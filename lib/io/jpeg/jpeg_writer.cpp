#include "io/jpeg/jpeg_writer.h"

#include <algorithm>
#include <set>

#include "base/bytes.h"
#include "io/jpeg/jpeg_reader.h"
#include "io/jpeg/library.h"
#include "io/labels/exif.h"
#include "io/labels/stamp.h"
#include "io/upright.h"

namespace glow {
namespace {

using jpeg::Marker;
using Kind = Marker::Kind;

/// Passes what libjpeg writes on to a file.
class Destination : public jpeg_destination_mgr {
 public:
  explicit Destination(OutputFile& file) : jpeg_destination_mgr{}, file_(file) {
    init_destination = [](j_compress_ptr codec) { of(codec).flush(0); };
    term_destination = [](j_compress_ptr codec) { of(codec).flush(capacity - codec->dest->free_in_buffer); };
    empty_output_buffer = [](j_compress_ptr codec) -> boolean {
      of(codec).flush(capacity);
      return TRUE;
    };
  }

  uint64_t position() const { return file_.appended() + capacity - free_in_buffer; }

 private:
  static constexpr size_t capacity = 64 << 10;
  static Destination& of(j_compress_ptr codec) { return *static_cast<Destination*>(codec->dest); }

  void flush(size_t size) {
    file_.append(as_text(buffer_.data(), size));
    next_output_byte = buffer_.data();
    free_in_buffer = capacity;
  }

  OutputFile& file_;
  std::vector<JOCTET> buffer_ = std::vector<JOCTET>(capacity);
};

class JpegWriter final : public Writer {
 public:
  JpegWriter(const WriteRequest& request, OutputFile& file)
      : file_(file),
        origin_(request.origin_as<JpegReader>()),
        keeps_trailer_(origin_ && request.is_same_picture),
        part_(request.part),
        errors_(file.path() + ": cannot write"),
        destination_(file) {
    if (keeps_trailer_ && origin_->parts()[0].has_gain_map && is_turned()) turn_back();
    jpeg_create_compress(&codec_);
    codec_.dest = &destination_;
    codec_.image_width = part_.data.width();
    codec_.image_height = part_.data.height();
    codec_.input_components = static_cast<int>(part_.channels.size());
    codec_.in_color_space = part_.is_grey() ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&codec_);
    codec_.write_JFIF_header = FALSE;
    choose_quality(request.compression.level);
    jpeg_start_compress(&codec_, TRUE);
    for (const Marker& marker : markers()) write_marker(marker);
  }

  uint64_t memory_needed() const override { return whole_.box().empty() ? 0 : whole_.bytes(); }

  Commit encode(std::span<const Plane> planes) override {
    if (whole_.box().empty()) return [this, rows = Interleaved::of(planes)] { write_rows(rows); };
    for (size_t c = 0; c < planes.size(); ++c) {
      Strided walk = upright_walk(whole_.channel(c), whole_.box(), part_.orientation);
      walk.first += planes[c].box().y.begin * walk.down;
      copy_samples(planes[c], walk);
    }
    return {};
  }

  void finish() override {
    if (!whole_.box().empty()) write_rows(whole_);
    jpeg_finish_compress(&codec_);
    const uint64_t end = file_.appended();
    if (keeps_trailer_) file_.append(origin_->trailer());
    if (!index_) return;
    // The index counts from itself to the images that follow this one.
    const std::string_view old = index_->content();
    const auto shift = static_cast<int64_t>((end - index_place_) - (origin_->layout().end - index_->place));
    const std::string moved = with_images_moved(std::string(old), end, shift);
    file_.write_at(index_place_ + index_->data.size() - old.size(), std::as_bytes(std::span(moved)));
  }

 private:
  bool is_turned() const { return origin_->parts()[0].orientation != part_.orientation; }

  /// The gain map lies as the origin's pixels did, so ours must too.
  void turn_back() {
    const Part& before = origin_->parts()[0];
    part_.data = part_.display = before.display;
    part_.orientation = before.orientation;
    part_.pixel_aspect = before.pixel_aspect;
    part_.metadata.dpi = before.metadata.dpi;
    part_.metadata.xmp = before.metadata.xmp;
    whole_ = Interleaved(part_, part_.data.y);
  }

  /// No coarser than the origin's, nor than a halo's smooth slope needs.
  void choose_quality(std::optional<int> level) {
    constexpr int usual_quality = 95;
    jpeg_set_quality(&codec_, level.value_or(usual_quality), TRUE);
    // Thin saturated lines are what glows, and subsampled chroma would smear them.
    codec_.comp_info[0].h_samp_factor = codec_.comp_info[0].v_samp_factor = 1;
    if (!origin_ || level) return;
    const auto& own = origin_->components();
    for (size_t c = 0; c < part_.channels.size(); ++c) {
      const JpegReader::Component& component = own[std::min(c, own.size() - 1)];
      JQUANT_TBL& table = *codec_.quant_tbl_ptrs[codec_.comp_info[c].quant_tbl_no];
      for (size_t i = 0; i < DCTSIZE2; ++i) {
        const unsigned step =
            std::min(component.steps[i], component.steps[is_turned() ? i % 8 * 8 + i / 8 : i]);
        table.quantval[i] = std::clamp<unsigned>(step, 1, table.quantval[i]);
      }
    }
    const auto is_single = [](const JpegReader::Component& c) {
      return c.samples_across * c.samples_down == 1;
    };
    if (own.size() == 3 && !is_turned() && is_single(own[1]) && is_single(own[2])) {
      codec_.comp_info[0].h_samp_factor = own[0].samples_across;
      codec_.comp_info[0].v_samp_factor = own[0].samples_down;
    }
  }

  std::vector<Marker> markers() const {
    std::vector<Marker> all = jpeg::markers_for(part_);
    if (origin_) {
      keep_markers(all);
    } else if (const std::string comment = part_.metadata.text_of("Comment"); !comment.empty()) {
      all.push_back(Marker::of(Kind::comment, comment));
    }
    if (!part_.metadata.stamp.empty()) all.push_back(Marker::of(Kind::stamp, "=" + part_.metadata.stamp));
    return all;
  }

  /// Adds those of the origin's markers that `all` does not stand for, and that still hold.
  void keep_markers(std::vector<Marker>& all) const {
    const std::vector<Marker>& own = origin_->layout().markers;
    const auto jfif = std::ranges::find(own, Kind::jfif, &Marker::kind);
    if (jfif == own.end()) {
      all.erase(all.begin());
    } else if (!is_turned()) {
      all[0] = *jfif;
    }
    std::set<Kind> seen;
    for (const Marker& marker : own) {
      const Kind kind = marker.kind();
      const bool is_first = seen.insert(kind).second;
      const bool is_further = (kind == Kind::exif || kind == Kind::xmp) && !is_first;
      const bool is_for_trailer = (kind == Kind::image_index && is_first) || kind == Kind::gain_map_version;
      if (kind >= Kind::comment || is_further || (is_for_trailer && keeps_trailer_)) all.push_back(marker);
    }
  }

  void write_marker(const Marker& marker) {
    if (marker.data.size() > jpeg::longest_marker) {
      losses.push_back(
          fmt::format("{} bytes of metadata are more than a JPEG marker holds", marker.data.size()));
      return;
    }
    jpeg_write_marker(&codec_, marker.code, as_octets(marker.data), marker.data.size());
    if (marker.kind() != Kind::image_index) return;
    index_ = marker;
    index_place_ = destination_.position() - marker.data.size();
  }

  void write_rows(const Interleaved& block) {
    std::vector<JSAMPROW> rows;
    for (int y = block.box().y.begin; y < block.box().y.end; ++y) rows.push_back(block.row(y));
    jpeg_write_scanlines(&codec_, rows.data(), rows.size());
  }

  OutputFile& file_;
  const JpegReader* origin_;
  bool keeps_trailer_;
  Part part_;
  /// Empty unless the pixels are turned back.
  Interleaved whole_;
  std::optional<Marker> index_;
  uint64_t index_place_ = 0;
  jpeg::Errors errors_;
  Destination destination_;
  jpeg::Owned<jpeg_compress_struct> codec_{errors_};
};

}  // namespace

std::unique_ptr<Writer> create_jpeg_writer(const WriteRequest& request, OutputFile& file) {
  return std::make_unique<JpegWriter>(request, file);
}

}  // namespace glow
