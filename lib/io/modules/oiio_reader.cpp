#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/machine.h"
#include "base/text.h"
#include "io/modules/oiio.h"

namespace glow::oiio {
namespace {

std::string first_line(const std::string& message) { return message.substr(0, message.find('\n')); }

SampleType sample_type(OIIO::TypeDesc type) {
  for (const SampleType own : {SampleType::uint8, SampleType::uint16, SampleType::half}) {
    if (type == type_desc(own)) return own;
  }
  return SampleType::float32;
}

std::vector<Channel> channels_of(const OIIO::ImageSpec& spec) {
  // By position: formats differ in what they call grey, and in whether they mark their alpha.
  const int colours = spec.nchannels < 3 || spec.alpha_channel == 1 ? 1 : 3;
  const int alpha = spec.alpha_channel >= colours ? spec.alpha_channel : colours;
  std::vector<Channel> channels;
  for (int c = 0; c < spec.nchannels; ++c) {
    std::string name = c == alpha ? "A" : fmt::format("channel{}", c);
    if (c < colours) name = colours == 1 ? 'Y' : "RGB"[c];
    channels.push_back({name, sample_type(spec.format)});
  }
  return channels;
}

std::optional<ColourSpace> labelled_space(const OIIO::ImageSpec& spec, const Format& format, bool coded) {
  // OpenImageIO labels every TIFF sRGB, although the file says nothing and floats are linear.
  if (format.plugin == "tiff") return std::nullopt;
  if (format.plugin == "dpx" && coded) {
    const std::string transfer = lower(spec.get_string_attribute("dpx:Transfer"));
    if (transfer == "printing density") return known_colour_space("Cineon");
  }
  // The label has the gamma to one decimal only.
  const double gamma = std::round(spec.get_float_attribute("oiio:Gamma") * 1e5) / 1e5;
  if (gamma >= 0.1 && gamma <= 10) return gamma_space(gamma);
  return known_colour_space(spec.get_string_attribute("oiio:ColorSpace"));
}

bool is_unassociated(const OIIO::ImageSpec& spec, const Format& format) {
  constexpr int premultiplied_targa = 4;
  if (format.plugin == "targa") return spec.get_int_attribute("targa:alpha_type") != premultiplied_targa;
  return format.alpha == Format::Alpha::unassociated || spec.get_int_attribute("oiio:UnassociatedAlpha") != 0;
}

Part describe(const std::string& path, const OIIO::ImageSpec& spec, const Format& format) {
  check_count(path, spec.nchannels, limits::channels, "channels");
  if (spec.nchannels < 1) fail("{}: has no channels", path);
  Part part;
  // Offsets in these formats place a picture on a page. They are not a crop, and viewers ignore them.
  part.data = part.display =
      checked_window(path + ": the image", 0, 0, int64_t{spec.width} - 1, int64_t{spec.height} - 1);
  part.channels = channels_of(spec);
  const SampleType type = part.channels[0].type;
  if (is_coded(type))
    part.bits = std::clamp(spec.get_int_attribute("oiio:BitsPerSample", 16), 8, 8 * size_of(type));
  if (const float aspect = spec.get_float_attribute("PixelAspectRatio"); aspect > 1e-3 && aspect < 1e3)
    part.pixel_aspect = aspect;
  if (const int turn = spec.get_int_attribute("Orientation"); turn >= 1 && turn <= 8) part.orientation = turn;

  const auto labelled = labelled_space(spec, format, is_coded(type));
  part.colour_space = labelled.value_or(spec.format.is_floating_point() ? ColourSpace{} : srgb_space());
  part.colour_space_assumed = !labelled;
  part.unassociated_alpha = is_unassociated(spec, format);
  part.compression = lower(split(spec.get_string_attribute("compression"), ':')[0]);
  if (spec.depth > 1) part.unreadable = "it is a volume, not a picture";
  for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
    if (attribute.type() == OIIO::TypeString) part.text[attribute.name().string()] = attribute.get_string();
  }
  return part;
}

/// The format that the file's first bytes show. TGA has no signature, so only its extension can tell.
const Format* recognise(const std::string& path) {
  const Format* named = format_for(path);
  const auto fits = [&](const Format& format) {
    if (format.is_exr() || format.plugin == "targa") return false;
    const auto input = OIIO::ImageInput::create(format.plugin);
    return input && input->valid_file(path);
  };
  if (named && fits(*named)) return named;
  const auto found = std::ranges::find_if(formats(), fits);
  if (found != formats().end()) return &*found;
  return named && !named->is_exr() ? named : nullptr;
}

}  // namespace

struct ImageReader::Opened {
  const Format* format;
  std::unique_ptr<WatchedFile> file;
  OIIO::ImageInput::unique_ptr input;
};

ImageReader::Opened ImageReader::open(const std::string& path, int threads) {
  use_threads(threads);
  // Our own limits apply, with their own messages.
  [[maybe_unused]] static const bool unlimited =
      OIIO::attribute("limits:imagesize_MB", 0) && OIIO::attribute("limits:channels", 0);
  const Format* format = recognise(path);
  if (!format)
    fail("{}: is not an image; glowtool reads EXR, PNG, TIFF, JPEG, WebP, Radiance HDR, DPX and TGA", path);

  auto file = format->plugin == "dpx" ? std::make_unique<WatchedFile>(path) : nullptr;
  auto input = OIIO::ImageInput::create(format->plugin);
  if (!input)
    fail("{}: this OpenImageIO cannot read {}: {}", path, format->name, first_line(OIIO::geterror()));
  if (file) input->set_ioproxy(file.get());
  OIIO::ImageSpec options;
  // Otherwise colour is multiplied by alpha, and lost where that is 0.
  options["oiio:UnassociatedAlpha"] = 1;
  if (OIIO::ImageSpec spec; !input->open(path, spec, options)) {
    fail("{}: is not a {} image, or is incomplete or damaged: {}", path, format->name,
         first_line(input->geterror()));
  }
  return {format, std::move(file), std::move(input)};
}

ImageReader::ImageReader(const std::string& path, int threads) : ImageReader(path, open(path, threads)) {}

ImageReader::ImageReader(const std::string& path, Opened opened)
    : Reader(path, *opened.format),
      spec_(opened.input->spec()),
      file_(std::move(opened.file)),
      input_(std::move(opened.input)) {
  parts_.push_back(describe(path, spec_, format()));
  const bool has_more = format().plugin == "tiff" ? input_->seek_subimage(1, 0)
                                                  : spec_.get_int_attribute("oiio:subimages") > 1 ||
                                                        spec_.get_int_attribute("oiio:Movie") != 0;
  if (has_more) parts_[0].unread = "further images";
}

const Interleaved& ImageReader::pixels() const {
  const std::scoped_lock lock(mutex_);
  if (input_) {
    if (!parts_[0].unreadable.empty()) fail("{}: {}", path(), parts_[0].unreadable);
    require_memory(path(), memory_needed());
    pixels_ = Interleaved(parts_[0]);
    std::ignore = input_->geterror();
    const bool read =
        input_->read_image(0, 0, 0, spec_.nchannels, type_desc(parts_[0].channels[0].type), pixels_.data());
    // A JPEG that was cut short reads as a success, with a message.
    if (!read || input_->has_error()) error_ = "is incomplete or damaged: " + first_line(input_->geterror());
    if (file_ && file_->fell_short) error_ = "is incomplete: it ends before its pixels do";
    input_.reset();
    file_.reset();
  }
  if (!error_.empty()) fail("{}: the {} file {}", path(), format().name, error_);
  return pixels_;
}

std::vector<Plane> ImageReader::read(size_t /*part*/, std::span<const size_t> channels, Range rows) const {
  const Interleaved& image = pixels();
  const Box box{parts_[0].data.x, overlap(parts_[0].data.y, rows)};
  std::vector<Plane> planes;
  for (const size_t channel : channels) {
    const Plane& plane = planes.emplace_back(parts_[0].channels[channel].type, box);
    if (!plane.empty()) copy_samples(image.channel(channel, box.y.begin), plane);
  }
  return planes;
}

}  // namespace glow::oiio
