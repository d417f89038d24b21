#include <OpenImageIO/filesystem.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "io/modules/oiio.h"

namespace glow::oiio {
namespace {

/// The origin's metadata, without what describes how that file was stored or how its colour was encoded.
void copy_metadata(const ImageReader& origin, const WriteRequest& request, OIIO::ImageSpec& spec) {
  spec.extra_attribs = origin.spec().extra_attribs;
  spec.erase_attribute(
      "oiio:.*|tiff:.*|jpeg:.*|webp:.*|targa:alpha_type|thumbnail_.*|compression|planarconfig|"
      "dpx:(ImageDescriptor|Packing|Transfer)|Exif:(YCbCr.*|Photometric)");
  const Part& before = origin.parts()[0];
  const auto is_grey = [](const Part& part) { return part.channels[0].name == "Y"; };
  const std::string profile_space = lower(trim(spec.get_string_attribute("ICCProfile:color_space")));
  const bool same_colour = before.colour_space.name == request.part.colour_space.name &&
                           is_grey(before) == is_grey(request.part) && profile_space != "cmyk";
  if (!same_colour) spec.erase_attribute("ICCProfile.*|CICP|Exif:ColorSpace");
}

void label_colour(const ColourSpace& space, OIIO::ImageSpec& spec) {
  if (space.is_linear()) {
    spec["oiio:ColorSpace"] = "lin_rec709_scene";
  } else if (space.curve.kind == Curve::Kind::cineon) {
    spec["oiio:ColorSpace"] = "KodakLog";
  } else if (space.curve.kind == Curve::Kind::power && space.curve.offset == 0) {
    spec["oiio:ColorSpace"] = fmt::format("Gamma{}", space.curve.gamma);
    spec["oiio:Gamma"] = static_cast<float>(space.curve.gamma);
  } else if (!space.needs_ocio && !spec.find_attribute("ICCProfile")) {
    spec["oiio:ColorSpace"] = "srgb_rec709_scene";
  } else {
    spec["oiio:ColorSpace"] = "unknown";
  }
}

void choose_compression(const WriteRequest& request, OIIO::ImageSpec& spec) {
  const auto& [name, level] = request.compression;
  const auto with_level = [&](int usual) { return fmt::format("{}:{}", name, level.value_or(usual)); };
  spec["compression"] = name;
  if (request.format->plugin == "png") {
    // After the Sub filter a render has little but runs for deflate to find, and looking for more is slow.
    constexpr int sub_filter = 0x10;
    constexpr int all_filters = 0xf8;
    if (name == "none") return;
    spec["compression"] = level ? "default" : "rle";
    spec["png:compressionLevel"] = level.value_or(1);
    spec["png:filter"] = level ? all_filters : sub_filter;
  } else if (name == "zip") {
    spec["tiff:zipquality"] = level.value_or(1);
  } else if (name == "jpeg" || name == "webp") {
    spec["compression"] = with_level(95);
    // Thin saturated lines are what glows, and subsampled chroma would smear them.
    spec["jpeg:subsampling"] = "4:4:4";
  } else if (name == "lossless") {
    spec["compression"] = with_level(0);
  }
  if (request.format->plugin == "webp") spec["webp:method"] = level ? 4 : 1;
}

OIIO::ImageSpec make_spec(const WriteRequest& request) {
  const Part& part = request.part;
  OIIO::ImageSpec spec(part.data.width(), part.data.height(), static_cast<int>(part.channels.size()),
                       type_desc(part.channels[0].type));
  spec.alpha_channel = -1;
  for (int c = 0; c < spec.nchannels; ++c) {
    spec.channelnames[c] = part.channels[c].name;
    if (part.channels[c].name == "A") spec.alpha_channel = c;
  }
  if (const auto* origin = dynamic_cast<const ImageReader*>(request.origin))
    copy_metadata(*origin, request, spec);
  label_colour(part.colour_space, spec);
  choose_compression(request, spec);
  // Without this the writers for unassociated formats would divide colour by alpha once more.
  spec["oiio:UnassociatedAlpha"] = static_cast<int>(part.unassociated_alpha);
  if (part.bits > 0) spec["oiio:BitsPerSample"] = part.bits;
  if (spec.format == OIIO::TypeHalf) spec["tiff:half"] = 1;
  if (part.orientation != 1 || spec.find_attribute("Orientation")) spec["Orientation"] = part.orientation;
  if (part.pixel_aspect != 1) spec["PixelAspectRatio"] = static_cast<float>(part.pixel_aspect);
  // It would otherwise be stamped with the time, and the same input would not give the same bytes.
  if (request.format->plugin == "tiff" && !spec.find_attribute("DateTime"))
    spec["DateTime"] = "1970:01:01 00:00:00";
  return spec;
}

/// The DPX writer stamps the time whatever it is told. All zeros mean that there is none.
void remove_dpx_time(std::span<unsigned char> file) {
  constexpr size_t offset = 136;
  constexpr size_t length = 24;
  std::ranges::fill(file.subspan(offset, length), 0);
}

/// Encodes into memory, because OpenImageIO's own files can lose a failed write.
class ImageWriter final : public Writer {
 public:
  ImageWriter(const WriteRequest& request, std::string path, FormatsModule::Sink sink)
      : path_(std::move(path)),
        sink_(std::move(sink)),
        plugin_(request.format->plugin),
        spec_(make_spec(request)),
        part_(request.part),
        pixels_(part_) {
    use_threads(request.threads);
  }

  uint64_t memory_needed() const override { return 3 * Interleaved::bytes_for(part_); }

  Commit encode(std::span<const Plane> planes) override {
    for (size_t c = 0; c < planes.size() && !planes[c].empty(); ++c) {
      copy_samples(planes[c], pixels_.channel(c, planes[c].box().y.begin));
    }
    if (!takes_bands() || planes[0].empty()) return {};
    return [this, rows = planes[0].box().y] {
      const int top = rows.begin - part_.data.y.begin;
      ensure(output().write_scanlines(top, top + rows.size(), 0, spec_.format,
                                      pixels_.channel(0, rows.begin).first));
    };
  }

  void finish() override {
    if (!takes_bands()) ensure(output().write_image(spec_.format, pixels_.data()));
    ensure(output().close());
    if (plugin_ == "dpx") remove_dpx_time(encoded_.buffer());
    sink_(std::as_bytes(std::span(encoded_.buffer())));
  }

 private:
  /// Then the codec works while other threads make the next bands. TIFF's has threads of its own, for a whole
  /// image.
  bool takes_bands() const { return plugin_ == "jpeg" || plugin_ == "png"; }

  OIIO::ImageOutput& output() {
    if (output_) return *output_;
    output_ = OIIO::ImageOutput::create(plugin_, &encoded_);
    if (!output_) fail("{}: this OpenImageIO cannot write the format: {}", path_, OIIO::geterror());
    // Under no name of its own, which a DPX would hold.
    ensure(output_->open("image", spec_));
    return *output_;
  }

  void ensure(bool done) const {
    if (!done) fail("{}: cannot write: {}", path_, split(output_->geterror(), '\n')[0]);
  }

  std::string path_;
  FormatsModule::Sink sink_;
  std::string_view plugin_;
  OIIO::ImageSpec spec_;
  Part part_;
  Interleaved pixels_;
  OIIO::Filesystem::IOVecOutput encoded_;
  OIIO::ImageOutput::unique_ptr output_;
};

}  // namespace

std::unique_ptr<Writer> create_writer(const WriteRequest& request, const std::string& path,
                                      FormatsModule::Sink sink) {
  return std::make_unique<ImageWriter>(request, path, std::move(sink));
}

}  // namespace glow::oiio
