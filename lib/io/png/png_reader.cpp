#include "io/png/png_reader.h"

#include <png.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/machine.h"

namespace glow {
namespace {

[[noreturn]] void fail_damaged(const std::string& path, std::string_view cause) {
  fail("{}: the PNG file is incomplete or damaged: {}", path, cause);
}

class PngDecoder final : public RowReader::Decoder {
 public:
  PngDecoder(const InputStream& file, const std::string& path) : file_(file), path_(path) {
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
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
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
    if (block.row_bytes() != png_get_rowbytes(library_.png, library_.info))
      fail_damaged(path_, "it has changed");
    const Range rows = block.box().y;
    for (int pass = 0; pass < passes_; ++pass) {
      for (int y = rows.begin; y < rows.end; ++y) png_read_row(library_.png, block.row(y), nullptr);
    }
    // The last checksum comes after the last row.
    if (std::cmp_equal(rows.end, png_get_image_height(library_.png, library_.info)))
      png_read_end(library_.png, nullptr);
  }

 private:
  struct Library {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    ~Library() { png_destroy_read_struct(&png, &info, nullptr); }
  };

  void take(uint8_t* bytes, size_t size) {
    constexpr size_t piece = 64 << 10;
    if (buffer_.size() - used_ < size) {
      buffer_ = file_.read(offset_ += std::exchange(used_, 0), std::max(size, piece));
      if (buffer_.size() < size) fail_damaged(path_, "it ends before its pixels do");
    }
    std::memcpy(bytes, &buffer_[used_], size);
    used_ += size;
  }

  const InputStream& file_;
  const std::string& path_;
  Library library_;
  int passes_ = 1;
  /// The bytes of the file from `offset_` on.
  std::string buffer_;
  uint64_t offset_ = 0;
  size_t used_ = 0;
};

}  // namespace

PngReader::PngReader(const std::string& path) : RowReader(path, format_named("png")), file_(path) {
  list_chunks();
  if (chunks_.empty() || chunks_[0].type != "IHDR") fail_damaged(path, "it has no header");
  Part& part = parts_.emplace_back();
  const auto last = [&](size_t at) { return int64_t{number_at(chunks_[0].data, at, 4)} - 1; };
  part.data = part.display = checked_window(path + ": the image", 0, 0, last(0), last(4));

  const PngDecoder header(file_, path);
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
    if (type != "IDAT" && type != "fdAT" && type != "fcTL") {
      require_memory(path(), 4 * size);
      const std::string whole = file_.read(at, framing + size);
      const std::string data = whole.substr(std::min<size_t>(8, whole.size()), size);
      // Every viewer passes over a chunk with a wrong checksum, unless the picture depends on it.
      if (png::framed(type, data) == whole) chunks_.push_back({type, data});
    }
    at += framing + size;
  }
}

std::unique_ptr<RowReader::Decoder> PngReader::start() const {
  return std::make_unique<PngDecoder>(file_, path());
}

}  // namespace glow
