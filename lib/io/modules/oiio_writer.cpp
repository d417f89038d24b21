#include <OpenImageIO/filesystem.h>

#include "base/error.h"
#include "base/text.h"
#include "io/modules/oiio_labels.h"

namespace glow::oiio {
namespace {

OIIO::ImageSpec make_spec(const WriteRequest& request) {
  const Part& part = request.part;
  OIIO::ImageSpec spec(part.data.width(), part.data.height(), static_cast<int>(part.channels.size()),
                       type_desc(part.channels[0].type));
  spec.alpha_channel = -1;
  for (int c = 0; c < spec.nchannels; ++c) {
    spec.channelnames[c] = part.channels[c].name;
    if (part.channels[c].name == "A") spec.alpha_channel = c;
  }
  write_labels(request, spec);
  spec["compression"] = request.compression.name;
  spec["tiff:zipquality"] = request.compression.level.value_or(1);
  // Without this the writers for unassociated formats would divide colour by alpha once more.
  spec["oiio:UnassociatedAlpha"] = static_cast<int>(part.unassociated_alpha);
  if (part.bits > 0) spec["oiio:BitsPerSample"] = part.bits;
  if (spec.format == OIIO::TypeHalf) spec["tiff:half"] = 1;
  return spec;
}

/// A file in a string, which its labels can be mended in.
class TextOutput final : public OIIO::Filesystem::IOProxy {
 public:
  TextOutput() : IOProxy("", Write) {}

  const char* proxytype() const override { return "text"; }
  size_t size() const override { return text.size(); }
  size_t write(const void* bytes, size_t size) override { return advance(pwrite(bytes, size, m_pos)); }
  size_t read(void* bytes, size_t size) override { return advance(pread(bytes, size, m_pos)); }
  size_t pread(void* bytes, size_t size, int64_t offset) override {
    return text.copy(static_cast<char*>(bytes), size, std::min<size_t>(offset, text.size()));
  }
  size_t pwrite(const void* bytes, size_t size, int64_t offset) override {
    text.resize(std::max<size_t>(text.size(), offset));
    text.replace(offset, size, static_cast<const char*>(bytes), size);
    return size;
  }

  std::string text;

 private:
  size_t advance(size_t size) {
    m_pos += static_cast<int64_t>(size);
    return size;
  }
};

/// Encodes into memory, because OpenImageIO's own files can lose a failed write.
class ImageWriter final : public Writer {
 public:
  ImageWriter(const WriteRequest& request, OutputFile& file)
      : request_(request), file_(file), pixels_(request.part, request.part.data.y) {
    use_threads(request.threads);
  }

  uint64_t memory_needed() const override { return 3 * pixels_.bytes(); }

  Commit encode(std::span<const Plane> planes) override {
    pixels_.fill_from(planes);
    return {};
  }

  void finish() override {
    // Beforehand, because OpenImageIO does not survive running out of memory while it writes.
    encoded_.text.reserve(pixels_.bytes() + pixels_.bytes() / 2 + (64 << 10));
    output_ = OIIO::ImageOutput::create(request_.format->plugin, &encoded_);
    if (!output_) fail("{}: this OpenImageIO cannot write the format: {}", file_.path(), OIIO::geterror());
    for (size_t page = 0; page < (request_.origin ? request_.origin->parts().size() : 1); ++page) {
      page == request_.origin_part ? write_page(request_, pixels_) : copy_page(page);
    }
    ensure(output_->close());
    mend_labels(request_, encoded_.text, losses);
    file_.append(encoded_.text);
  }

 private:
  void write_page(const WriteRequest& page, const Interleaved& pixels) {
    const OIIO::ImageSpec spec = make_spec(page);
    // Under no name of its own, which a DPX would hold.
    ensure(
        output_->open("image", spec,
                      page.origin_part == 0 ? OIIO::ImageOutput::Create : OIIO::ImageOutput::AppendSubimage));
    ensure(output_->write_image(spec.format, pixels.data()));
  }

  void copy_page(size_t page) {
    WriteRequest copy = request_;
    copy.origin_part = page;
    copy.part = request_.origin->parts()[page];
    write_page(copy, Interleaved::of(request_.origin->read_all(page, copy.part.data.y)));
  }

  void ensure(bool done) const {
    if (!done) fail("{}: cannot write: {}", file_.path(), split(output_->geterror(), '\n')[0]);
  }

  WriteRequest request_;
  OutputFile& file_;
  Interleaved pixels_;
  TextOutput encoded_;
  OIIO::ImageOutput::unique_ptr output_;
};

}  // namespace

std::unique_ptr<Writer> create_writer(const WriteRequest& request, OutputFile& file) {
  return std::make_unique<ImageWriter>(request, file);
}

}  // namespace glow::oiio
