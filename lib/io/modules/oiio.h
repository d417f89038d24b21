#pragma once

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <mutex>

#include "io/module.h"
#include "io/strided.h"

// Every format but EXR. Their codecs work on whole interleaved images, in their own type.
namespace glow::oiio {

/// A whole image with its channels interleaved.
class Interleaved {
 public:
  Interleaved() = default;
  explicit Interleaved(const Part& part);
  static uint64_t bytes_for(const Part& part);

  std::byte* data() const { return data_.get(); }
  /// One channel, from row `y` on.
  Strided channel(size_t index, int y) const;

 private:
  std::shared_ptr<std::byte> data_;
  ptrdiff_t sample_ = 0;
  ptrdiff_t pixel_ = 0;
  Box box_;
};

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

class ImageReader final : public Reader {
 public:
  ImageReader(const std::string& path, int threads);

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override;
  void prepare() const override { pixels(); }
  uint64_t memory_needed() const override { return Interleaved::bytes_for(parts_[0]); }

  const OIIO::ImageSpec& spec() const { return spec_; }

 private:
  struct Opened;
  ImageReader(const std::string& path, Opened opened);
  static Opened open(const std::string& path, int threads);
  const Interleaved& pixels() const;

  OIIO::ImageSpec spec_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<WatchedFile> file_;
  /// Null once the pixels have been read, or have failed to be.
  mutable OIIO::ImageInput::unique_ptr input_;
  mutable std::string error_;
  mutable Interleaved pixels_;
};

std::unique_ptr<Writer> create_writer(const WriteRequest& request, const std::string& path,
                                      FormatsModule::Sink sink);

FlipError flip(const Colour& golden, const Colour& actual, bool hdr, int threads);
Plane draw_text(const std::string& text, const Box& box);

}  // namespace glow::oiio
