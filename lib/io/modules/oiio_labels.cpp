#include "io/modules/oiio_labels.h"

#include <OpenImageIO/tiffutils.h>
#include <fmt/ranges.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/bytes.h"
#include "base/text.h"
#include "io/labels/icc.h"
#include "io/labels/stamp.h"

namespace glow::oiio {
namespace {

constexpr auto text_attributes =
    std::to_array<std::pair<const char*, const char*>>({{"DocumentName", "Title"},
                                                        {"Artist", "Author"},
                                                        {"ImageDescription", "Description"},
                                                        {"Copyright", "Copyright"},
                                                        {"DateTime", "Creation Time"},
                                                        {"Software", "Software"}});
/// A TIFF with no time would be stamped with the present, and the same input would not give the same bytes.
constexpr const char* no_time = "1970:01:01 00:00:00";

/// Places in a DPX header.
namespace dpx {
constexpr size_t file_name = 36;
constexpr size_t time = 136;
constexpr size_t time_size = 24;
constexpr size_t black_code = 784;
constexpr size_t white_code = 792;
constexpr size_t transfer = 801;
constexpr size_t colorimetry = 802;
constexpr size_t bits = 803;
constexpr size_t gamma = 1948;
constexpr size_t header_size = 2048;
enum Transfer : char {
  user_defined = 0,
  printing_density = 1,
  linear = 2,
  logarithmic = 3,
  rec709 = 6,
  pq = 17,
  hlg = 19
};
constexpr char rec2020_colorimetry = 14;

std::endian order_of(std::string_view file) {
  return file.starts_with("SDPX") ? std::endian::big : std::endian::little;
}
}  // namespace dpx

bool starts_with_any(std::string_view text, std::string_view prefixes) {
  return std::ranges::any_of(split(prefixes, ','),
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// Those that describe neither how pixels are stored, nor their colour, nor anything that Part has.
void copy_attributes(const OIIO::ImageSpec& from, OIIO::ImageSpec& to) {
  for (const OIIO::ParamValue& attribute : from.extra_attribs) {
    if (!starts_with_any(lower(attribute.name().string()),
                         "oiio:,tiff:,icc,thumbnail_,compression,planarconfig,targa:alpha_type,dpx:"
                         "imagedescriptor,dpx:packing,"
                         "exif:ycbcr,exif:photometric,orientation,pixelaspectratio,xresolution,yresolution,"
                         "resolutionunit"))
      to.extra_attribs.add_or_replace(attribute);
  }
}

std::optional<ColourSpace> gamma_space(double gamma) {
  if (std::isnan(gamma) || gamma < 0.1 || gamma > 10) return std::nullopt;
  return ColourSpace{gamma_curve(std::round(gamma * 1e4) / 1e4), rec709_primaries};
}

/// The codes that SMPTE ST 268-2 adds, by their equals in H.273.
std::optional<ColourSpace> newer_dpx_space(std::string_view file) {
  static const std::map<uint32_t, int> transfers{{14, 14}, {dpx::pq, 16}, {dpx::hlg, 18}, {22, 13}};
  static const std::map<uint32_t, int> gamuts{
      {dpx::rec709, 1}, {dpx::rec2020_colorimetry, 9}, {15, 12}, {16, 11}};
  const auto transfer = transfers.find(number_at(file, dpx::transfer, 1));
  const auto gamut = gamuts.find(number_at(file, dpx::colorimetry, 1));
  if (transfer == transfers.end() || gamut == gamuts.end()) return std::nullopt;
  const int bits = std::clamp<int>(static_cast<int>(number_at(file, dpx::bits, 1)), 8, 16);
  const bool is_narrow = number_at(file, dpx::black_code, 4, dpx::order_of(file)) == 16U << (bits - 8);
  return space_of({gamut->second, transfer->second, !is_narrow}, bits);
}

std::optional<ColourSpace> dpx_space(std::string_view file) {
  switch (number_at(file, dpx::transfer, 1)) {
    case dpx::user_defined:
      return gamma_space(std::bit_cast<float>(number_at(file, dpx::gamma, 4, dpx::order_of(file))));
    case dpx::printing_density:
    case dpx::logarithmic: return ColourSpace{{Curve::Kind::cineon}};
    case dpx::linear: return ColourSpace{};
    // The nearest code for sRGB, and what programs mean by it.
    case dpx::rec709: return srgb_space();
    default: return newer_dpx_space(file);
  }
}

/// Between the first line and the empty one.
std::vector<std::string_view> radiance_lines(std::string_view file) {
  std::vector<std::string_view> lines = split(file.substr(0, file.find("\n\n")), '\n');
  lines.erase(lines.begin());
  return lines;
}

void read_radiance_header(std::string_view file, Part& part) {
  for (const std::string_view line : radiance_lines(file)) {
    std::vector<double> numbers;
    for (const std::string_view word : split(line.substr(line.find('=') + 1), ' ')) {
      if (const auto number = to_number(word)) numbers.push_back(*number);
    }
    // Each program that scaled the picture has added a line of its own.
    const bool is_factor = numbers.size() == 1 && numbers[0] > 1e-12 && numbers[0] < 1e12;
    if (is_factor && line.starts_with("EXPOSURE=")) part.colour_space.exposure *= numbers[0];
    if (is_factor && line.starts_with("PIXASPECT="))
      part.pixel_aspect = std::clamp(part.pixel_aspect / numbers[0], 1e-3, 1e3);
    if (Primaries primaries{}; numbers.size() == primaries.size() && line.starts_with("PRIMARIES=")) {
      std::ranges::copy(numbers, primaries.begin());
      if (is_usable(primaries)) part.colour_space.primaries = standardised(primaries);
    }
  }
}

std::optional<ColourSpace> labelled_space(const OIIO::ImageSpec& spec, std::string_view start,
                                          const Format& format) {
  const double gamma = spec.get_float_attribute("oiio:Gamma");
  if (format.plugin == "dpx") return spec.format.is_floating_point() ? ColourSpace{} : dpx_space(start);
  if (format.plugin == "hdr") return gamma_space(gamma).value_or(ColourSpace{});
  // In a TGA a gamma of 1 says that nothing has been corrected, and programs show it as they do any other.
  if (format.plugin == "targa" && gamma != 1) return gamma_space(gamma);
  return format.plugin == "gif" ? std::optional(srgb_space()) : std::nullopt;
}

void read_metadata(const Page& page, Part& part) {
  const OIIO::ImageSpec& spec = page.spec;
  Metadata& metadata = part.metadata;
  for (const auto& [attribute, keyword] : text_attributes) {
    const std::string text = spec.get_string_attribute(attribute);
    if (!text.empty() && text != no_time) metadata.text[keyword] = to_utf8(text);
  }
  const std::string unit = spec.get_string_attribute("ResolutionUnit");
  if (const double density = spec.get_float_attribute("XResolution");
      density > 1 && density < 1e7 && unit != "none")
    metadata.dpi = unit == "cm" ? 2.54 * density : density;
  if (const OIIO::ParamValue* code = spec.find_attribute("smpte:TimeCode", OIIO::TypeTimeCode))
    metadata.timecode = {code->get<uint32_t>(0), code->get<uint32_t>(1)};
  if (const auto xmp = std::ranges::find(page.blocks, TIFFTAG_XMLPACKET, &TiffTag::number);
      xmp != page.blocks.end())
    metadata.xmp = xmp->values.substr(0, xmp->values.find('\0'));

  const auto is_exif = [](const OIIO::ParamValue& value) {
    return starts_with_any(value.name().string(), "Exif:,GPS:,Make");
  };
  if (std::ranges::none_of(spec.extra_attribs, is_exif)) return;
  OIIO::ImageSpec portable;
  copy_attributes(spec, portable);
  std::vector<char> exif;
  OIIO::encode_exif(portable, exif);
  read_exif({exif.data(), exif.size()}, part);
}

void mend_dpx(const WriteRequest& request, std::string& file) {
  const auto* origin = request.origin_as<ImageReader>();
  const Curve& curve = request.part.colour_space.curve;
  const auto put = [&](size_t at, std::string bytes, size_t size) {
    bytes.resize(size);
    file.replace(at, size, bytes);
  };
  put(dpx::file_name, stamp_text(request.part.metadata.stamp), dpx::time - dpx::file_name);
  // OpenImageIO stamps the time whatever it is told.
  const bool has_header = origin && origin->start().size() >= dpx::header_size;
  put(dpx::time, has_header ? origin->start().substr(dpx::time, dpx::time_size) : "", dpx::time_size);

  dpx::Transfer code = curve.is_pure_gamma() ? dpx::user_defined : dpx::rec709;
  if (curve.kind == Curve::Kind::linear)
    code = request.part.colour_space.needs_ocio() ? dpx::user_defined : dpx::linear;
  if (curve.kind == Curve::Kind::cineon) code = dpx::logarithmic;
  char colorimetry = code == dpx::rec709 ? code : dpx::user_defined;
  if (curve.is_hdr()) {
    code = curve.kind == Curve::Kind::pq ? dpx::pq : dpx::hlg;
    colorimetry = dpx::rec2020_colorimetry;
  }
  put(dpx::transfer,
      has_header && request.keeps_label() ? origin->start().substr(dpx::transfer, 2)
                                          : std::string{code, colorimetry},
      2);
  if (!curve.is_full_range()) {
    const double top = std::ldexp(1, request.part.bits) - 1;
    for (const auto& [place, level] : {std::pair{dpx::black_code, curve.low}, {dpx::white_code, curve.high}})
      put(place, bytes_of(std::lround(level * top), 4, dpx::order_of(file)), 4);
  }
  if (curve.kind == Curve::Kind::power && curve.is_pure_gamma())
    put(dpx::gamma,
        bytes_of(std::bit_cast<uint32_t>(static_cast<float>(curve.gamma)), 4, dpx::order_of(file)), 4);
}

void mend_radiance(const WriteRequest& request, std::string& file) {
  const Part& part = request.part;
  std::string lines;
  const auto* origin = request.origin_as<ImageReader>();
  for (const std::string_view line :
       origin ? radiance_lines(origin->start()) : std::vector<std::string_view>{}) {
    const bool is_outdated = !request.keeps_label() && starts_with_any(line, "PRIMARIES=,GAMMA=");
    if (!is_outdated && !starts_with_any(line, "FORMAT=,PIXASPECT=") && stamp_in(line).empty() &&
        !line.empty())
      lines.append(line) += '\n';
  }
  if (!request.keeps_label() && !alike(part.colour_space.gamut(), rec709_primaries))
    lines += fmt::format("PRIMARIES={:.4f}\n", fmt::join(part.colour_space.gamut(), " "));
  if (part.pixel_aspect != 1) lines += fmt::format("PIXASPECT={:.7g}\n", 1 / part.pixel_aspect);
  if (!part.metadata.stamp.empty()) lines += "# " + stamp_text(part.metadata.stamp) + '\n';
  file.insert(file.find('\n') + 1, lines);
}

void mend_tiff(const WriteRequest& request, std::string& file, std::vector<std::string>& losses) {
  const auto* origin = request.origin_as<ImageReader>();
  std::vector<TiffTag> blocks = origin ? origin->page(0).blocks : std::vector<TiffTag>{};
  if (const std::string& xmp = request.part.metadata.xmp; !xmp.empty() && request.origin_part == 0)
    blocks.push_back({TIFFTAG_XMLPACKET, TIFF_BYTE, xmp.size(), xmp});
  if (!set_tiff_tags(file, blocks))
    losses.emplace_back("a TIFF of over 4 GB keeps only part of its metadata");
  // No directory points here, so a program that rewrites the file drops it.
  file += stamp_text(request.part.metadata.stamp);
}

}  // namespace

bool read_tiff_tags(const std::string& path, std::span<Page> pages) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpenExt(path.c_str(), "rm", options.get()),
                                                         TIFFClose);
  for (Page& page : pages) {
    if (!tiff || (&page != pages.data() && !TIFFReadDirectory(tiff.get()))) return false;
    uint16_t count = 0;
    if (const uint16_t* kinds = nullptr; TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds))
      page.extra_samples.assign(kinds, kinds + count);
    if (uint16_t inks = 0; TIFFGetField(tiff.get(), TIFFTAG_INKSET, &inks))
      page.has_process_inks = inks == INKSET_CMYK;
    // XMP, IPTC, Photoshop's paths and guides, and GeoTIFF.
    for (const uint16_t tag : {700, 33723, 34377, 33550, 33922, 34264, 34735, 34736, 34737}) {
      const TIFFField* field = TIFFFindField(tiff.get(), tag, TIFF_ANY);
      uint32_t size = 0;
      const char* values = nullptr;
      if (!field || TIFFFieldSetGetCountSize(field) != sizeof size ||
          !TIFFGetField(tiff.get(), tag, &size, &values) || !values)
        continue;
      const TIFFDataType type = TIFFFieldDataType(field);
      if (TIFFDataWidth(type) == TIFFFieldSetGetSize(field))
        page.blocks.push_back({tag, type, size, std::string(values, size_t{size} * TIFFDataWidth(type))});
    }
  }
  return TIFFLastDirectory(tiff.get());
}

void read_labels(const Page& page, std::string_view start, const Format& format, Part& part) {
  const auto labelled = labelled_space(page.spec, start, format);
  part.colour_space = labelled.value_or(page.spec.format.is_floating_point() ? ColourSpace{} : srgb_space());
  part.colour_space_assumed = !labelled;
  if (format.plugin == "hdr") read_radiance_header(start, part);
  if (const OIIO::ParamValue* profile = page.spec.find_attribute("ICCProfile"))
    read_profile(std::string(as_text(profile->data(), profile->datasize())), part);
  read_metadata(page, part);
}

void write_labels(const WriteRequest& request, OIIO::ImageSpec& spec) {
  const Part& part = request.part;
  const Metadata& metadata = part.metadata;
  if (const auto* origin = request.origin_as<ImageReader>()) {
    copy_attributes(origin->page(request.origin_part).spec, spec);
  } else if (OIIO::ImageSpec decoded; !metadata.exif.empty() && OIIO::decode_exif(metadata.exif, decoded)) {
    copy_attributes(decoded, spec);
  }
  if (!alike(part.colour_space, srgb_space()) || !request.keeps_label())
    spec.erase_attribute("Exif:ColorSpace");

  for (const auto& [attribute, keyword] : text_attributes) {
    const std::string text =
        attribute == std::string_view("ImageDescription") ? metadata.remark() : metadata.text_of(keyword);
    if (!text.empty() && (attribute != std::string_view("DateTime") || is_exif_time(text)))
      spec[attribute] = text;
  }
  if (metadata.dpi) {
    spec["XResolution"] = static_cast<float>(*metadata.dpi);
    spec["YResolution"] = static_cast<float>(*metadata.dpi * part.pixel_aspect);
    spec["ResolutionUnit"] = "in";
  }
  if (metadata.timecode) spec.attribute("smpte:TimeCode", OIIO::TypeTimeCode, metadata.timecode->data());
  spec["Orientation"] = part.orientation;
  if (part.pixel_aspect != 1) spec["PixelAspectRatio"] = static_cast<float>(part.pixel_aspect);

  const ColourSpace& space = part.colour_space;
  if (request.format->plugin == "targa" && space.curve.kind == Curve::Kind::power &&
      space.curve.is_pure_gamma())
    spec["oiio:ColorSpace"] = fmt::format("Gamma{}", space.curve.gamma);
  if (request.format->plugin != "tiff") return;
  if (!spec.find_attribute("DateTime")) spec["DateTime"] = no_time;
  const std::string profile =
      profile_for(part, spec.format.is_floating_point() ? ColourSpace{} : srgb_space());
  if (!profile.empty())
    spec.attribute("ICCProfile", OIIO::TypeDesc(OIIO::TypeDesc::UINT8, static_cast<int>(profile.size())),
                   profile.data());
}

void mend_labels(const WriteRequest& request, std::string& file, std::vector<std::string>& losses) {
  constexpr size_t targa_footer = 26;
  const std::string_view plugin = request.format->plugin;
  if (plugin == "dpx") mend_dpx(request, file);
  if (plugin == "hdr") mend_radiance(request, file);
  if (plugin == "tiff") mend_tiff(request, file, losses);
  if (plugin == "targa") file.insert(file.size() - targa_footer, stamp_text(request.part.metadata.stamp));
}

}  // namespace glow::oiio
