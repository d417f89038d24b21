#include "io/jpeg/jpeg_reader.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/os/machine.h"
#include "io/files.h"
#include "io/jpeg/library.h"

namespace glow {
namespace {

std::string damaged(const std::string& path) { return path + ": the JPEG file is incomplete or damaged"; }

class JpegDecoder final : public RowReader::Decoder {
 public:
  JpegDecoder(std::string_view file, const std::string& path) : errors_(damaged(path)) {
    jpeg_create_decompress(&codec_);
    jpeg_mem_src(&codec_, as_octets(file), file.size());
    jpeg_read_header(&codec_, TRUE);
  }

  const jpeg_decompress_struct& header() const { return codec_; }

  void decode(const Interleaved& block) override {
    const Range range = block.box().y;
    if (range.begin == 0) jpeg_start_decompress(&codec_);
    std::vector<JSAMPROW> rows;
    for (int y = range.begin; y < range.end; ++y) rows.push_back(block.row(y));
    for (size_t done = 0; done < rows.size();)
      done += jpeg_read_scanlines(&codec_, &rows[done], rows.size() - done);
    // Files follow Photoshop, which stores 0 for full ink.
    if (codec_.out_color_space == JCS_CMYK) {
      for (uint8_t& ink : std::span(block.data(), block.bytes())) ink = ~ink;
    }
  }

 private:
  jpeg::Errors errors_;
  jpeg::Owned<jpeg_decompress_struct> codec_{errors_};
};

std::vector<JpegReader::Component> components_of(const jpeg_decompress_struct& header) {
  std::vector<JpegReader::Component> components;
  for (const jpeg_component_info& info :
       std::span(header.comp_info, header.jpeg_color_space == JCS_YCbCr ? 3 : 1)) {
    auto& component =
        components.emplace_back(JpegReader::Component{{}, info.h_samp_factor, info.v_samp_factor});
    // A lossless file has no tables.
    component.steps.fill(1);
    if (info.quant_tbl_no < NUM_QUANT_TBLS && header.quant_tbl_ptrs[info.quant_tbl_no])
      std::ranges::copy(header.quant_tbl_ptrs[info.quant_tbl_no]->quantval, component.steps.begin());
  }
  return components;
}

}  // namespace

JpegReader::JpegReader(const std::string& path) : RowReader(path, format_named("jpeg")) {
  // Each scan is a pass over the whole image, and an ordinary progressive file has ten.
  constexpr int64_t most_scans = 500;
  const InputStream stream(path);
  require_memory(path, stream.size());
  file_ = stream.read(0, stream.size());
  if (!file_.empty()) layout_ = jpeg::layout_of(file_);
  if (layout_.end == 0) fail("{}: it ends too soon", damaged(path));
  check_count(path, layout_.scans, most_scans, "scans");

  const JpegDecoder decoder(file_, path);
  const jpeg_decompress_struct& header = decoder.header();
  if (header.data_precision != 8)
    fail("{}: is a JPEG of {} bits, and only 8 can be read", path, header.data_precision);
  if (header.out_color_space == JCS_UNKNOWN)
    fail("{}: is a JPEG of {} channels", path, header.num_components);
  components_ = components_of(header);

  Part& part = parts_.emplace_back();
  part.data = part.display = checked_window(path + ": the image", 0, 0, int64_t{header.image_width} - 1,
                                            int64_t{header.image_height} - 1);
  part.bits = 8;
  part.compression = "jpeg";
  part.channels = usual_channels(header.num_components, SampleType::uint8);
  if (header.out_color_space == JCS_CMYK) {
    part.model = Part::Model::cmyk;
    for (size_t c = 0; c < 4; ++c) part.channels[c].name = "CMYK"[c];
  }
  if (layout_.scans > 1) coefficient_bytes_ = sizeof(JCOEF) * Interleaved::bytes_for(part);
  jpeg::read_markers(layout_.markers, part);
  part.has_gain_map =
      !trailer().empty() &&
      std::ranges::contains(layout_.markers, jpeg::Marker::Kind::image_index, &jpeg::Marker::kind);
}

std::unique_ptr<RowReader::Decoder> JpegReader::start() const {
  return std::make_unique<JpegDecoder>(file_, path());
}

}  // namespace glow
