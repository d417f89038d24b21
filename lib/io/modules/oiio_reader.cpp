#include <algorithm>
#include <utility>

#include "base/bytes.h"
#include "base/error.h"
#include "base/os/machine.h"
#include "base/text.h"
#include "io/files.h"
#include "io/labels/stamp.h"
#include "io/modules/oiio_labels.h"

namespace glow::oiio {
namespace {

std::string first_line(const std::string& message) { return message.substr(0, message.find('\n')); }

SampleType sample_type(OIIO::TypeDesc type) {
  for (const SampleType own : {SampleType::uint8, SampleType::uint16, SampleType::half}) {
    if (type == type_desc(own)) return own;
  }
  return SampleType::float32;
}

/// What TIFF's ExtraSamples say of a channel.
enum ExtraSample { unspecified, associated_alpha, unassociated_alpha };

/// A letter for each colour channel of a TIFF's page. Sets the model.
std::string_view tiff_colours(const Page& page, Part& part) {
  const OIIO::ImageSpec& spec = page.spec;
  const std::string kind = spec.get_string_attribute("tiff:ColorSpace");
  // OpenImageIO repeats the kind here where it leaves the samples as they are stored.
  const bool is_raw = !kind.empty() && spec.get_string_attribute("oiio:ColorSpace") == kind;
  const int inks = spec.nchannels - static_cast<int>(page.extra_samples.size());
  const bool is_integer = spec.format == OIIO::TypeUInt8 || spec.format == OIIO::TypeUInt16;
  if (is_raw && is_integer && inks == 4 && page.has_process_inks) {
    part.model = Part::Model::cmyk;
    return "CMYK";
  }
  if (is_raw && is_integer && inks == 3 && (kind == "CIELAB" || kind == "ICCLAB")) {
    part.model = kind == "CIELAB" ? Part::Model::lab : Part::Model::unsigned_lab;
    return "Lab";
  }
  if (is_raw)
    part.unreadable = fmt::format("its colours are of a kind that cannot be read ({}); save it as RGB", kind);
  const bool is_grey = spec.get_int_attribute("tiff:PhotometricInterpretation") <= 1;
  return is_grey || spec.nchannels < 3 ? "Y" : "RGB";
}

void list_channels(const Page& page, const Format& format, Part& part) {
  const OIIO::ImageSpec& spec = page.spec;
  std::string_view colours = spec.nchannels < 3 ? "Y" : "RGB";
  // By position: formats differ in what they call grey, and in whether they mark their alpha.
  size_t alpha = colours.size();
  constexpr int premultiplied_targa = 4;
  part.unassociated_alpha = format.alpha == Format::Alpha::unassociated &&
                            spec.get_int_attribute("targa:alpha_type") != premultiplied_targa;
  if (format.plugin == "tiff") {
    colours = tiff_colours(page, part);
    const auto& extras = page.extra_samples;
    const auto found = std::ranges::find_if(extras, [](int kind) { return kind != unspecified; });
    alpha = extras.empty() || found != extras.end() ? colours.size() + (found - extras.begin()) : SIZE_MAX;
    part.unassociated_alpha = found != extras.end() && *found != associated_alpha;
  }
  for (size_t c = 0; std::cmp_less(c, spec.nchannels); ++c) {
    const std::string other = c == alpha ? "A" : fmt::format("channel{}", c);
    part.channels.push_back({c < colours.size() ? std::string{colours[c]} : other, sample_type(spec.format)});
  }
}

Part describe(const std::string& path, const Page& page, std::string_view start, const Format& format) {
  const OIIO::ImageSpec& spec = page.spec;
  check_count(path, spec.nchannels, limits::channels, "channels");
  if (spec.nchannels < 1) fail("{}: has no channels", path);
  Part part;
  // Offsets in these formats place a picture on a page. They are not a crop, and viewers ignore them.
  part.data = part.display =
      checked_window(path + ": the image", 0, 0, int64_t{spec.width} - 1, int64_t{spec.height} - 1);
  list_channels(page, format, part);
  const SampleType type = part.channels[0].type;
  if (is_coded(type))
    part.bits = std::clamp(spec.get_int_attribute("oiio:BitsPerSample", 16), 8, 8 * size_of(type));
  if (const float aspect = spec.get_float_attribute("PixelAspectRatio"); aspect > 1e-3 && aspect < 1e3)
    part.pixel_aspect = aspect;
  if (const int turn = spec.get_int_attribute("Orientation"); turn >= 1 && turn <= 8) part.orientation = turn;
  part.compression = lower(split(spec.get_string_attribute("compression"), ':')[0]);
  if (spec.depth > 1) part.unreadable = "it is a volume, not a picture";
  read_labels(page, start, format, part);
  return part;
}

/// The format that the file's first bytes show. TGA has no signature, so only its extension can tell.
const Format& recognise(const std::string& path) {
  const Format* named = format_for(path);
  constexpr std::array<std::string_view, 4> signed_plugins{"tiff", "dpx", "hdr", "gif"};
  for (const std::string_view plugin : signed_plugins) {
    const auto input = OIIO::ImageInput::create(plugin);
    if (input && input->valid_file(path)) return format_named(plugin);
  }
  if (named && (named->plugin == "targa" || std::ranges::contains(signed_plugins, named->plugin)))
    return *named;
  fail(
      "{}: is not an image; glowtool reads EXR, PNG, TIFF, JPEG, WebP, Radiance HDR, DPX, TGA and GIF, and "
      "the movies MP4, MOV, MKV and WebM",
      path);
}

/// OpenImageIO's own conversion of these is to eight bits, and takes no notice of a profile or of white.
bool needs_raw_colour(const OIIO::ImageSpec& spec) {
  const std::string kind = spec.get_string_attribute("tiff:ColorSpace");
  return (kind == "CMYK" || kind.ends_with("LAB")) &&
         !lower(spec.get_string_attribute("compression")).ends_with("jpeg");
}

}  // namespace

ImageReader::ImageReader(const std::string& path, const ReadOptions& options)
    : Reader(path, recognise(path)) {
  use_threads(options.threads);
  // Our own limits apply, with their own messages.
  [[maybe_unused]] static const bool unlimited =
      OIIO::attribute("limits:imagesize_MB", 0) && OIIO::attribute("limits:channels", 0);
  open(false);
  if (needs_raw_colour(input_->spec())) open(true);
  const InputStream stream(path);
  start_ = stream.read(0, 16 << 10);
  list_pages();

  constexpr size_t ending = 64;
  const bool has_stamp_last = format().plugin == "tiff" || format().plugin == "targa";
  const std::string stamp = stamp_in(
      has_stamp_last ? stream.read(stream.size() - std::min(stream.size(), ending), ending) : start_);
  for (Part& part : parts_) part.metadata.stamp = stamp;
  if (format().plugin == "targa") settle_undeclared_alpha(options.undeclared_alpha);
}

void ImageReader::open(bool as_raw_colour) {
  if (format().plugin == "dpx") file_ = std::make_unique<WatchedFile>(path());
  input_ = OIIO::ImageInput::create(format().plugin);
  if (!input_)
    fail("{}: this OpenImageIO cannot read {}: {}", path(), format().name, first_line(OIIO::geterror()));
  if (file_) input_->set_ioproxy(file_.get());
  OIIO::ImageSpec options;
  // Otherwise colour is multiplied by alpha, and lost where that is 0.
  options["oiio:UnassociatedAlpha"] = 1;
  options["oiio:RawColor"] = static_cast<int>(as_raw_colour);
  if (OIIO::ImageSpec spec; !input_->open(path(), spec, options)) {
    fail("{}: is not a {} image, or is incomplete or damaged: {}", path(), format().name,
         first_line(input_->geterror()));
  }
}

void ImageReader::list_pages() {
  constexpr int64_t most_pages = 10'000;
  const bool is_tiff = format().plugin == "tiff";
  pages_.push_back({input_->spec()});
  const bool has_mip_levels = is_tiff && input_->seek_subimage(0, 1);
  while (is_tiff && input_->seek_subimage(static_cast<int>(pages_.size()), 0)) {
    pages_.push_back({input_->spec()});
    check_count(path(), std::ssize(pages_), most_pages, "pages");
  }
  if (is_tiff && !read_tiff_tags(path(), pages_) && !has_mip_levels)
    fail("{}: the TIFF file is incomplete or damaged: page {} cannot be read", path(), pages_.size() + 1);
  for (const Page& page : pages_) {
    Part& part = parts_.emplace_back(describe(path(), page, start_, format()));
    if (parts_.size() > 1) part.name = fmt::format("page {}", parts_.size());
  }
  parts_[0].has_mip_levels = has_mip_levels;
  // A GIF counts the repeats, and is shown once if it does not say.
  const int repeats = input_->spec(0, 0).get_int_attribute("gif:LoopCount", -1);
  parts_[0].plays = repeats == 0 ? 0 : std::max(repeats, 0) + 1;
  parts_[0].has_more_frames = !is_tiff && input_->seek_subimage(1, 0);
}

void ImageReader::settle_undeclared_alpha(std::optional<bool> is_alpha) {
  constexpr size_t descriptor = 17;
  constexpr int useful_alpha = 3;
  Part& part = parts_[0];
  const bool has_alpha_bits = (number_at(start_, descriptor, 1) & 0x0f) != 0;
  const int stated_type =
      pages_[0].spec.get_int_attribute("targa:alpha_type", has_alpha_bits ? useful_alpha : 0);
  part.alpha_is_undeclared = part.channels.size() == 4 && stated_type < useful_alpha;
  if (!part.alpha_is_undeclared) return;
  if (!is_alpha) {
    const Plane fourth = read(0, std::array<size_t, 1>{3}, part.data.y)[0];
    is_alpha = std::ranges::any_of(std::span(fourth.memory().host.get(), fourth.bytes()),
                                   [](std::byte code) { return code != std::byte{0}; });
  }
  if (*is_alpha) return;
  part.channels.pop_back();
  pixels_.clear();
}

Interleaved ImageReader::pixels(size_t part) const {
  constexpr size_t most_kept = 2;
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(pixels_, part, &std::pair<size_t, Interleaved>::first);
  if (found != pixels_.end()) return found->second;
  const Part& header = parts_[part];
  if (!header.unreadable.empty()) fail("{}: {}", path(), header.unreadable);
  if (!error_.empty()) fail("{}", error_);

  if (pixels_.size() == most_kept) pixels_.pop_front();
  require_memory(path(), Interleaved::bytes_for(header));
  Interleaved image(header, header.data.y);
  std::ignore = input_->geterror();
  const bool read = input_->read_image(static_cast<int>(part), 0, 0, static_cast<int>(header.channels.size()),
                                       type_desc(header.channels[0].type), image.data());
  std::string cause = input_->has_error() ? first_line(input_->geterror()) : "";
  if (file_ && file_->fell_short) cause = "it ends before its pixels do";
  if (!read || !cause.empty())
    fail("{}",
         error_ = fmt::format("{}: the {} file is incomplete or damaged: {}", path(), format().name, cause));
  return pixels_.emplace_back(part, image).second;
}

void ImageReader::read_ahead(const std::function<bool()>& is_time) const {
  if (!is_time() && parts_[0].unreadable.empty()) pixels(0);
}

std::vector<Plane> ImageReader::read(size_t part, std::span<const size_t> channels, Range rows) const {
  return planes_from(std::array{pixels(part)}, parts_[part], channels, rows);
}

}  // namespace glow::oiio
