#include "io/labels/icc.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <new>

namespace glow {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ToneCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;

Profile owned(cmsHPROFILE profile) { return {profile, cmsCloseProfile}; }
Profile open_profile(const std::string& bytes) {
  return owned(cmsOpenProfileFromMem(bytes.data(), bytes.size()));
}

/// Whether the profile's header says that it is for pixels such as these.
bool suits(std::string_view profile, const Part& part) {
  constexpr size_t place = 16;
  std::string_view kind = part.is_grey() ? "GRAY" : "RGB ";
  if (part.model == Part::Model::cmyk) kind = "CMYK";
  return profile.size() >= sizeof(cmsICCHeader) && profile.substr(place, 4) == kind;
}

template <class Tag>
const Tag* tag(const Profile& profile, cmsTagSignature name) {
  return static_cast<const Tag*>(cmsReadTag(profile.get(), name));
}

std::optional<Curve> curve_of(const Profile& profile, const std::array<cmsTagSignature, 3>& names) {
  constexpr int steps = 1024;
  Curve::Samples samples;
  for (size_t c = 0; c < 3; ++c) {
    const auto* curve = tag<cmsToneCurve>(profile, names[c]);
    if (!curve || cmsIsToneCurveDescending(curve)) return std::nullopt;
    for (int i = 0; i <= steps; ++i)
      samples[c].push_back(cmsEvalToneCurveFloat(curve, static_cast<float>(i) / steps));
  }
  return curve_through(std::move(samples));
}

/// Absent for a profile that is more than primaries and a curve.
std::optional<ColourSpace> space_in(const Profile& profile, const Part& part) {
  // The rest of an HDR profile is only a tone map, for programs that do not know this tag.
  if (const auto* video = tag<cmsVideoSignalType>(profile, cmsSigcicpTag)) {
    auto space = space_of({video->ColourPrimaries, video->TransferCharacteristics}, part.bits);
    if (space && space->curve.is_hdr()) return space;
  }
  if (cmsGetPCS(profile.get()) != cmsSigXYZData) return std::nullopt;
  if (part.is_grey()) {
    const auto curve = curve_of(profile, {cmsSigGrayTRCTag, cmsSigGrayTRCTag, cmsSigGrayTRCTag});
    return curve ? std::optional(ColourSpace{*curve, rec709_primaries}) : std::nullopt;
  }
  const auto curve = curve_of(profile, {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag});
  const auto* r = tag<cmsCIEXYZ>(profile, cmsSigRedColorantTag);
  const auto* g = tag<cmsCIEXYZ>(profile, cmsSigGreenColorantTag);
  const auto* b = tag<cmsCIEXYZ>(profile, cmsSigBlueColorantTag);
  if (!curve || !r || !g || !b) return std::nullopt;
  // These are adapted to D50, which conversions undo.
  const Primaries primaries = primaries_in({{{r->X, g->X, b->X}, {r->Y, g->Y, b->Y}, {r->Z, g->Z, b->Z}}});
  return is_usable(primaries) ? std::optional(ColourSpace{*curve, standardised(primaries)}) : std::nullopt;
}

ToneCurve tone_curve(const Curve& curve, size_t channel) {
  if (curve.kind == Curve::Kind::table) {
    std::vector<uint16_t> table;
    for (const float light : curve.samples->at(channel))
      table.push_back(static_cast<uint16_t>(std::lround(std::min(light, 1.F) * 65535)));
    return {cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data()), cmsFreeToneCurve};
  }
  constexpr int power_with_toe = 4;
  const std::array parameters{curve.gamma, 1 / (1 + curve.offset), curve.offset / (1 + curve.offset),
                              1 / curve.slope, curve.toe * curve.slope};
  return {cmsBuildParametricToneCurve(nullptr, power_with_toe, parameters.data()), cmsFreeToneCurve};
}

Profile make_profile(const ColourSpace& space, bool is_grey) {
  const Primaries p = space.gamut();
  const cmsCIExyY white{p[6], p[7], 1};
  const cmsCIExyYTRIPLE corners{{p[0], p[1], 1}, {p[2], p[3], 1}, {p[4], p[5], 1}};
  const std::array curves{tone_curve(space.curve, 0), tone_curve(space.curve, 1), tone_curve(space.curve, 2)};
  const std::array pointers{curves[0].get(), curves[1].get(), curves[2].get()};
  Profile profile = owned(is_grey ? cmsCreateGrayProfile(cmsD50_xyY(), pointers[1])
                                  : cmsCreateRGBProfile(&white, &corners, pointers.data()));
  const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> name(cmsMLUalloc(nullptr, 1), cmsMLUfree);
  if (!profile || !name) throw std::bad_alloc();
  cmsMLUsetASCII(name.get(), "en", "US", space.name().c_str());
  cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, name.get());
  return profile;
}

}  // namespace

void read_profile(std::string profile, Part& part) {
  if (!suits(profile, part)) return;
  const Profile parsed = part.model == Part::Model::plain ? open_profile(profile) : owned(nullptr);
  if (const auto space = parsed ? space_in(parsed, part) : std::nullopt) {
    part.colour_space = *space;
    part.colour_space_assumed = false;
  } else if (parsed && is_coded(part.channels[0].type) &&
             cmsIsIntentSupported(parsed.get(), INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT)) {
    part.model = Part::Model::profiled;
  }
  part.colour_space.profile = std::move(profile);
}

std::string profile_for(const Part& part, const ColourSpace& usual) {
  const ColourSpace& space = part.colour_space;
  if (suits(space.profile, part)) return space.profile;
  if (alike(space, usual) || !space.suits_a_profile()) return "";
  const Profile profile = make_profile(space, part.is_grey());
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::string bytes(size, '\0');
  if (!cmsSaveProfileToMem(profile.get(), bytes.data(), &size)) throw std::bad_alloc();
  // A fixed date, so that the same input gives the same bytes.
  constexpr size_t date_place = 24;
  return bytes.replace(date_place, 12, std::string("\x07\xd0\0\1\0\1\0\0\0\0\0\0", 12));
}

ProfileTransform::ProfileTransform(const Part& from, const ColourSpace& to) {
  const bool is_lab = from.model >= Part::Model::lab;
  const Profile source =
      is_lab ? owned(cmsCreateLab4Profile(nullptr)) : open_profile(from.colour_space.profile);
  if (!source) return;
  // Lab's conversion is a formula, which a table would only make less exact.
  const cmsUInt32Number flags =
      cmsFLAGS_NOCACHE | (is_lab ? cmsFLAGS_NOOPTIMIZE : cmsFLAGS_BLACKPOINTCOMPENSATION);
  if (cmsHTRANSFORM transform = cmsCreateTransform(
          source.get(), cmsFormatterForColorspaceOfProfile(source.get(), 2, FALSE),
          make_profile(to, false).get(), TYPE_RGB_16, INTENT_RELATIVE_COLORIMETRIC, flags)) {
    transform_ = {transform, cmsDeleteTransform};
  }
}

void ProfileTransform::apply(const uint16_t* pixels, uint16_t* rgb, size_t count) const {
  cmsDoTransform(transform_.get(), pixels, rgb, count);
}

}  // namespace glow
