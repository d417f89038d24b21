#pragma once

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <list>
#include <mutex>

#include "io/interleaved.h"
#include "io/labels/exif.h"
#include "io/module.h"

// TIFF, DPX, Radiance HDR, TGA and GIF. Their codecs work on whole interleaved images, in their own type.
namespace glow::oiio {

OIIO::TypeDesc type_desc(SampleType type);
/// Sets OpenImageIO's own thread pool to the budget.
void use_threads(int threads);

/// A file that remembers a read past its end, which the DPX reader takes for pixels.
class WatchedFile final : public OIIO::Filesystem::IOFile {
 public:
  explicit WatchedFile(const std::string& path) : IOFile(path, Read) {}
  size_t read(void* buffer, size_t size) override { return watch(IOFile::read(buffer, size), size); }
  size_t pread(void* buffer, size_t size, int64_t offset) override {
    return watch(IOFile::pread(buffer, size, offset), size);
  }

  bool fell_short = false;

 private:
  size_t watch(size_t got, size_t wanted) {
    fell_short = fell_short || got < wanted;
    return got;
  }
};

/// What a file says of one of its images.
struct Page {
  OIIO::ImageSpec spec;
  /// What OpenImageIO does not pass on from a TIFF: its XMP packet and other blocks, and what its channels
  /// are.
  std::vector<TiffTag> blocks;
  std::vector<uint16_t> extra_samples;
  bool has_process_inks = true;
};

class ImageReader final : public Reader {
 public:
  ImageReader(const std::string& path, const ReadOptions& options);

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override;
  void read_ahead(const std::function<bool()>& is_time) const override;
  uint64_t memory_needed() const override { return Interleaved::bytes_for(parts_[0]); }

  const Page& page(size_t part) const { return pages_[part]; }
  /// The file's first bytes, with all of a DPX's or a Radiance file's header.
  const std::string& start() const { return start_; }

 private:
  void open(bool as_raw_colour);
  void list_pages();
  void settle_undeclared_alpha(std::optional<bool> is_alpha);
  Interleaved pixels(size_t part) const;

  std::string start_;
  std::vector<Page> pages_;
  mutable std::mutex mutex_;
  std::unique_ptr<WatchedFile> file_;
  OIIO::ImageInput::unique_ptr input_;
  mutable std::string error_;
  /// The pages that were read last.
  mutable std::list<std::pair<size_t, Interleaved>> pixels_;
};

std::unique_ptr<Writer> create_writer(const WriteRequest& request, OutputFile& file);

FlipError flip(const RgbPlanes& golden, const RgbPlanes& actual, bool hdr, int threads);
Plane draw_text(const std::string& text, const Box& box);

}  // namespace glow::oiio
