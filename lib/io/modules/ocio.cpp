#include "io/module.h"

#include <OpenColorIO/OpenColorIO.h>

#include <functional>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

namespace OCIO = OCIO_NAMESPACE;

/// Named in full, because "ocio://default" changes from one release of OpenColorIO to the next.
constexpr const char* builtin_config = "ocio://studio-config-v4.0.0_aces-v2.0_ocio-v2.5";

const OCIO::Config& builtin() {
  static const OCIO::ConstConfigRcPtr config = OCIO::Config::CreateFromFile(builtin_config);
  return *config;
}

const OCIO::Config& chosen() {
  if (!users_colour_config()) return builtin();
  static const OCIO::ConstConfigRcPtr config = OCIO::Config::CreateFromFile(users_colour_config());
  return *config;
}

template <class Action>
auto with_config(const Action& action) {
  try {
    return action(chosen());
  } catch (const OCIO::Exception& error) {
    const char* path = users_colour_config();
    fail("OpenColorIO{}: {}", path ? fmt::format(" with OCIO={}", path) : "", trim(error.what()));
  }
}

ColourTransform to_transform(const OCIO::ConstProcessorRcPtr& processor,
                             OCIO::OptimizationFlags optimisation) {
  return [cpu = processor->getOptimizedCPUProcessor(optimisation)](const RgbPlanes& floats) {
    const Box& box = floats[0].box();
    RgbPlanes result = each_plane(floats, [&](const Plane& plane) {
      Plane copy(SampleType::float32, box);
      copy.paste(plane);
      return copy;
    });
    if (box.empty()) return result;
    const auto first = [&](size_t c) { return result[c].row<float>(box.y.begin).data(); };
    cpu->apply(OCIO::PlanarImageDesc(first(0), first(1), first(2), nullptr, box.width(), box.height()));
    return result;
  };
}

/// What `processor` makes of red, green and blue, as columns.
Matrix matrix_of(const OCIO::CPUProcessor& processor) {
  Matrix matrix{};
  for (size_t in = 0; in < 3; ++in) {
    std::array<float, 3> pixel{};
    pixel[in] = 1;
    processor.applyRGB(pixel.data());
    for (size_t out = 0; out < 3; ++out) matrix[out][in] = pixel[out];
  }
  return matrix;
}

std::optional<Primaries> primaries_of(const OCIO::Config& config, const char* linear_space) {
  if (!config.hasRole(OCIO::ROLE_INTERCHANGE_SCENE)) return std::nullopt;
  const auto to_aces =
      config.getProcessor(linear_space, OCIO::ROLE_INTERCHANGE_SCENE)->getDefaultCPUProcessor();
  return standardised(primaries_behind(matrix_of(*to_aces), aces_primaries));
}

/// Where the configuration says how a display's values become CIE XYZ.
ColourSpace measured_display(const OCIO::Config& config, const char* name) {
  const auto to_xyz = config.getProcessor(name, OCIO::ROLE_INTERCHANGE_DISPLAY)
                          ->getOptimizedCPUProcessor(OCIO::OPTIMIZATION_LOSSLESS);
  const auto luminance = [&](float value) {
    std::array pixel{value, value, value};
    to_xyz->applyRGB(pixel.data());
    return pixel[1];
  };
  constexpr int steps = 1024;
  std::vector<float> ramp;
  for (int i = 0; i <= steps; ++i) ramp.push_back(luminance(static_cast<float>(i) / steps) / luminance(1));
  // Half of the signal is 0.9% of the peak in PQ, 5 to 8% in HLG, and at least 14% on any other display.
  const float half = ramp[steps / 2];
  Curve curve{half < 0.02 ? Curve::Kind::pq : Curve::Kind::hlg};
  if (half > 0.1) curve = curve_through({ramp, ramp, ramp});
  // HLG's gain depends on all three channels, so the three primaries do not add up to white.
  const Primaries corners = primaries_in(matrix_of(*to_xyz));
  std::array white{1.F, 1.F, 1.F};
  to_xyz->applyRGB(white.data());
  const float sum = white[0] + white[1] + white[2];
  const Primaries primaries{corners[0], corners[1], corners[2],     corners[3],
                            corners[4], corners[5], white[0] / sum, white[1] / sum};
  return {curve, is_usable(primaries) ? standardised(primaries) : rec709_primaries};
}

/// Older configurations say it only in their names.
ColourSpace named_display(const std::string& names) {
  const auto has = [text = lower(names)](std::string_view word) { return text.contains(word); };
  std::string_view curve = "srgb";
  if (has("1886") || (has("709") && !has("srgb")) || has("2020")) curve = "g24";
  if (has("p3") && !has("display")) curve = "g26";
  if (has("2084") || has("pq")) curve = "pq";
  if (has("hlg")) curve = "hlg";
  std::string_view gamut = has("2020") || has("2100") ? "rec2020" : "rec709";
  if (has("p3")) gamut = "p3d65";
  return *known_colour_space(fmt::format("{}_{}", curve, gamut));
}

using Names = std::vector<std::string>;

Names names_of(int count, const std::function<const char*(int)>& name_at) {
  Names names;
  names.reserve(count);
  for (int i = 0; i < count; ++i) names.emplace_back(name_at(i));
  return names;
}

/// The one of that name, or else the only one whose name holds it.
std::optional<std::string> match(const Names& names, const std::string& wanted) {
  Names partial;
  for (const std::string& name : names) {
    if (lower(name) == lower(wanted)) return name;
    if (lower(name).contains(lower(wanted))) partial.push_back(name);
  }
  return partial.size() == 1 ? std::optional(partial[0]) : std::nullopt;
}

std::string find_display(const OCIO::Config& config, const std::string& wanted) {
  if (wanted.empty() || lower(wanted) == "default") return config.getDefaultDisplay();
  const Names names = names_of(config.getNumDisplays(), [&](int i) { return config.getDisplay(i); });
  // The ACES configurations end each name with this.
  for (const std::string& spelling : {wanted, wanted + " - Display"}) {
    if (const auto display = match(names, spelling)) return *display;
  }
  fail_usage("--display: '{}' is not one display; use one of {}", wanted, list_names(names));
}

Names views_of(const OCIO::Config& config, const std::string& display) {
  return names_of(config.getNumViews(display.c_str()),
                  [&](int i) { return config.getView(display.c_str(), i); });
}

std::optional<std::string> find_view(const OCIO::Config& config, const std::string& display,
                                     const std::string& wanted) {
  // In the built-in configuration, each display's default is its fullest ACES view.
  const bool is_default = wanted.empty() || lower(wanted) == "default" ||
                          (lower(wanted) == "aces" && (!users_colour_config() || &config != &chosen()));
  return is_default ? config.getDefaultView(display.c_str()) : match(views_of(config, display), wanted);
}

/// Blender shows its look "AgX - Punchy" as "Punchy", beside the view AgX.
std::string find_look(const OCIO::Config& config, const std::string& view, const std::string& wanted) {
  const Names names = names_of(config.getNumLooks(), [&](int i) { return config.getLookNameByIndex(i); });
  for (const std::string& spelling : {fmt::format("{} - {}", view, wanted), wanted}) {
    if (const auto look = match(names, spelling)) return *look;
  }
  fail_usage("--view-look: '{}' is not one look; the configuration has {}", wanted,
             names.empty() ? "none" : list_names(names));
}

ColourSpace space_of(const OCIO::Config& config, const std::string& display, const std::string& view) {
  std::string name = config.getDisplayViewColorSpaceName(display.c_str(), view.c_str());
  if (name == OCIO::OCIO_VIEW_USE_DISPLAY_NAME || !config.getColorSpace(name.c_str()) ||
      config.getColorSpace(name.c_str())->isData())
    name = display;
  for (const std::string& candidate : {name, display}) {
    const auto space = config.getColorSpace(candidate.c_str());
    if (space && space->getReferenceSpaceType() == OCIO::REFERENCE_SPACE_DISPLAY &&
        config.hasRole(OCIO::ROLE_INTERCHANGE_DISPLAY))
      return measured_display(config, candidate.c_str());
  }
  return named_display(display + " " + view);
}

/// With no `primaries`, from the configuration's own scene_linear.
DisplayView make_view(const OCIO::Config& config, const std::optional<Primaries>& primaries,
                      const Viewing& viewing) {
  const std::string display = find_display(config, viewing.display);
  const auto view = find_view(config, display, viewing.view);
  if (!view)
    fail_usage(
        "--view: '{}' is not one view of the display '{}'; use agx, neutral, aces, default, or one of {}",
        viewing.view, display, list_names(views_of(config, display)));

  const auto steps = OCIO::GroupTransform::Create();
  const char* source = OCIO::ROLE_SCENE_LINEAR;
  if (primaries && config.hasRole(OCIO::ROLE_INTERCHANGE_SCENE)) {
    const Matrix m = conversion_matrix(*primaries, aces_primaries);
    std::array<double, 16> square{};
    for (size_t i = 0; i < 9; ++i) square[i / 3 * 4 + i % 3] = m[i / 3][i % 3];
    square.back() = 1;
    const auto to_aces = OCIO::MatrixTransform::Create();
    to_aces->setMatrix(square.data());
    steps->appendTransform(to_aces);
    source = OCIO::ROLE_INTERCHANGE_SCENE;
  }
  const auto to_display = OCIO::DisplayViewTransform::Create();
  if (!viewing.look.empty()) {
    const auto look = OCIO::LookTransform::Create();
    look->setSrc(source);
    look->setDst(source);
    look->setLooks(find_look(config, *view, viewing.look).c_str());
    steps->appendTransform(look);
    // It takes the place of the view's own.
    to_display->setLooksBypass(true);
  }
  to_display->setSrc(source);
  to_display->setDisplay(display.c_str());
  to_display->setView(view->c_str());
  steps->appendTransform(to_display);
  const ColourSpace space = space_of(config, display, *view);
  return {to_transform(config.getProcessor(steps), OCIO::OPTIMIZATION_DEFAULT), space, space};
}

ColourTransform space_transform(const ColourSpace& space, bool decode) {
  return with_config([&](const OCIO::Config& config) {
    const char* stored = space.ocio_name.c_str();
    return to_transform(decode ? config.getProcessor(stored, OCIO::ROLE_SCENE_LINEAR)
                               : config.getProcessor(OCIO::ROLE_SCENE_LINEAR, stored),
                        OCIO::OPTIMIZATION_LOSSLESS);
  });
}

class Colour final : public ColourModule {
 public:
  ColourSpace find_colour_space(const std::string& name) const override {
    return with_config([&](const OCIO::Config& config) {
      const auto space = config.getColorSpace(name.c_str());
      if (!space) {
        std::vector<std::string> names{"linear", "sRGB", "Rec709", "Cineon", "gamma2.2"};
        for (int i = 0; i < config.getNumColorSpaces(); ++i)
          names.emplace_back(config.getColorSpaceNameByIndex(i));
        fail_usage("--colorspace: '{}' is not a colour space; the nearest are {}", name,
                   list_names(nearest_names(name, names, 6)));
      }
      const bool linear = config.isColorSpaceLinear(space->getName(), OCIO::REFERENCE_SPACE_SCENE);
      const auto primaries = primaries_of(config, linear ? space->getName() : OCIO::ROLE_SCENE_LINEAR);
      // Without its primaries, only OpenColorIO can take even a linear space to its scene_linear.
      return ColourSpace{.primaries = primaries,
                         .ocio_name = linear && primaries ? "" : space->getName(),
                         .ocio_transform = space_transform};
    });
  }

  bool has_view(const Viewing& viewing) const override {
    return with_config([&](const OCIO::Config& config) {
      return find_view(config, find_display(config, viewing.display), viewing.view).has_value();
    });
  }

  DisplayView view(const ColourSpace& linear, const Viewing& viewing) const override {
    return with_config([&](const OCIO::Config& config) {
      // A render that does not name its primaries is in the studio's working space, or with no studio in
      // Rec. 709.
      if (!users_colour_config()) return make_view(config, linear.gamut(), viewing);
      if (lower(viewing.view) != "aces" || has_view(viewing))
        return make_view(config, linear.primaries, viewing);
      const auto primaries =
          linear.primaries ? linear.primaries : primaries_of(config, OCIO::ROLE_SCENE_LINEAR);
      return make_view(builtin(), primaries.value_or(rec709_primaries), viewing);
    });
  }

  ColourSpace display_space(const std::string& wanted) const override {
    return with_config([&](const OCIO::Config& config) {
      const std::string display = find_display(config, wanted);
      return space_of(config, display, config.getDefaultView(display.c_str()));
    });
  }
};

}  // namespace
}  // namespace glow

extern "C" [[gnu::visibility("default")]] const glow::ColourModule* glow_module() {
  static const glow::Colour module;
  return &module;
}
