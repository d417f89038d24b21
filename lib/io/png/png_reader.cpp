#include "io/png/png_reader.h"

#include <png.h>

#include <algorithm>
#include <new>

#include "base/bytes.h"
#include "base/error.h"
#include "base/os/machine.h"
#include "io/png/inflater.h"

namespace glow {
namespace {

using png::fail_damaged;

class PngDecoder final : public RowReader::Decoder {
 public:
  PngDecoder(const InputStream& file, const std::string& path, const std::vector<png::Chunk>& chunks,
             uint64_t pixels_start)
      : path_(path), inflater_(file, path, pixels_start), buffer_(png::signature) {
    for (const auto& [type, data] : chunks) {
      if (type == "tRNS" || type[0] < 'a') buffer_ += png::framed(type, data);
    }
    // So that the header can be read without inflating anything.
    buffer_ += png::framed("IDAT", "");
    if (!library_.info) throw std::bad_alloc();
    png_structp png = library_.png;
    // libpng holds nothing on its stack that an exception would leak, as it is written for longjmp.
    png_set_error_fn(
        png, this,
        [](png_structp p, const char* message) {
          fail_damaged(static_cast<PngDecoder*>(png_get_error_ptr(p))->path_, message);
        },
        [](png_structp, const char*) {});
    png_set_read_fn(png, this, [](png_structp p, png_bytep bytes, size_t size) {
      static_cast<PngDecoder*>(png_get_io_ptr(p))->take(bytes, size);
    });
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_read_info(png, library_.info);
    png_set_expand(png);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
    passes_ = png_set_interlace_handling(png);
    png_read_update_info(png, library_.info);
  }

  size_t channels() const { return png_get_channels(library_.png, library_.info); }
  int bits() const { return png_get_bit_depth(library_.png, library_.info); }
  bool is_interlaced() const { return passes_ > 1; }

  void decode(const Interleaved& block) override {
    const Range rows = block.box().y;
    for (int pass = 0; pass < passes_; ++pass) {
      for (int y = rows.begin; y < rows.end; ++y) png_read_row(library_.png, block.row(y), nullptr);
    }
  }

 private:
  struct Library {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    ~Library() { png_destroy_read_struct(&png, &info, nullptr); }
  };

  void take(uint8_t* bytes, size_t size) {
    while (size > 0) {
      if (used_ == buffer_.size()) {
        inflater_.next(buffer_);
        used_ = 0;
      }
      const size_t count = buffer_.copy(reinterpret_cast<char*>(bytes), size, used_);
      used_ += count;
      bytes += count;
      size -= count;
    }
  }

  const std::string& path_;
  png::Inflater inflater_;
  Library library_;
  int passes_ = 1;
  /// What libpng is to read next.
  std::string buffer_;
  size_t used_ = 0;
};

}  // namespace

PngReader::PngReader(const std::string& path) : RowReader(path, format_named("png")), file_(path) {
  list_chunks();
  if (chunks_.empty() || chunks_[0].type != "IHDR") fail_damaged(path, "it has no header");
  Part& part = parts_.emplace_back();
  const auto last = [&](size_t at) { return int64_t{number_at(chunks_[0].data, at, 4)} - 1; };
  part.data = part.display = checked_window(path + ": the image", 0, 0, last(0), last(4));

  const PngDecoder header(file_, path, chunks_, pixels_start_);
  part.bits = header.bits();
  part.channels = usual_channels(header.channels(), part.bits == 8 ? SampleType::uint8 : SampleType::uint16);
  part.unassociated_alpha = true;
  part.compression = "zip";
  if (header.is_interlaced()) rows_at_once_ = part.data.height();
  png::read_chunks(chunks_, part);
}

void PngReader::list_chunks() {
  constexpr size_t framing = 12;
  for (uint64_t at = png::signature.size();;) {
    const std::string head = file_.read(at, 8);
    const size_t size = number_at(head, 0, 4);
    if (head.size() < 8 || at + framing + size > file_.size()) fail_damaged(path(), "it ends too soon");
    const std::string type = head.substr(4);
    if (type == "IEND") return;
    if (type == "IDAT" && pixels_start_ == 0) pixels_start_ = at;
    if (type != "IDAT" && type != "fdAT" && type != "fcTL") {
      require_memory(path(), 4 * size);
      const std::string whole = file_.read(at, framing + size);
      const std::string data = whole.substr(std::min<size_t>(8, whole.size()), size);
      // Every viewer passes over a chunk with a wrong checksum, unless the picture depends on it.
      if (png::framed(type, data) == whole) {
        chunks_.push_back({type, data});
      } else if (type[0] < 'a' || type == "tRNS") {
        fail_damaged(path(), fmt::format("its {} does not match its checksum", type));
      }
    }
    at += framing + size;
  }
}

std::unique_ptr<RowReader::Decoder> PngReader::start() const {
  return std::make_unique<PngDecoder>(file_, path(), chunks_, pixels_start_);
}

}  // namespace glow
