#include "io/modules/ocio.h"

#include <OpenColorIO/OpenColorIO.h>

#include <cstdlib>

#include "base/error.h"
#include "base/text.h"

namespace glow::ocio {
namespace {

namespace OCIO = OCIO_NAMESPACE;

/// Named in full, because "ocio://default" changes from one release of OpenColorIO to the next.
constexpr const char* builtin_config = "ocio://studio-config-v4.0.0_aces-v2.0_ocio-v2.5";

const char* users_config() {
  const char* path = std::getenv("OCIO");
  return path && *path ? path : nullptr;
}

template <class Action>
auto with_config(const Action& action) {
  try {
    static const OCIO::ConstConfigRcPtr config =
        OCIO::Config::CreateFromFile(users_config() ? users_config() : builtin_config);
    return action(*config);
  } catch (const OCIO::Exception& error) {
    fail("OpenColorIO{}: {}", users_config() ? fmt::format(" with OCIO={}", users_config()) : "",
         trim(error.what()));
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
  const auto has = [text = lower(names)](std::string_view word) {
    return text.find(word) != std::string::npos;
  };
  std::string_view curve = "srgb";
  if (has("1886") || (has("709") && !has("srgb")) || has("2020")) curve = "g24";
  if (has("p3") && !has("display")) curve = "g26";
  if (has("2084") || has("pq")) curve = "pq";
  if (has("hlg")) curve = "hlg";
  std::string_view gamut = has("2020") || has("2100") ? "rec2020" : "rec709";
  if (has("p3")) gamut = "p3d65";
  return *known_colour_space(fmt::format("{}_{}", curve, gamut));
}

/// The view of that name, or else the only one whose name holds it.
std::string find_view(const OCIO::Config& config, const std::string& name) {
  const char* display = config.getDefaultDisplay();
  if (lower(name) == "default") return config.getDefaultView(display);
  std::vector<std::string> views;
  std::vector<std::string> partial;
  for (int i = 0; i < config.getNumViews(display); ++i) {
    const std::string& view = views.emplace_back(config.getView(display, i));
    if (lower(view) == lower(name)) return view;
    if (lower(view).find(lower(name)) != std::string::npos) partial.push_back(view);
  }
  if (partial.size() == 1) return partial[0];
  fail_usage("--view: '{}' is not one view of the display '{}'; use default, or one of {}", name, display,
             list_names(views));
}

}  // namespace

ColourSpace find_colour_space(const std::string& name) {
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

ColourTransform space_transform(const ColourSpace& space, bool decode) {
  return with_config([&](const OCIO::Config& config) {
    const char* stored = space.ocio_name.c_str();
    return to_transform(decode ? config.getProcessor(stored, OCIO::ROLE_SCENE_LINEAR)
                               : config.getProcessor(OCIO::ROLE_SCENE_LINEAR, stored),
                        OCIO::OPTIMIZATION_LOSSLESS);
  });
}

ColourTransform view_transform(const ColourSpace& linear, const std::string& view) {
  return with_config([&](const OCIO::Config& config) {
    const auto steps = OCIO::GroupTransform::Create();
    const auto display = OCIO::DisplayViewTransform::Create();
    display->setSrc(OCIO::ROLE_SCENE_LINEAR);
    display->setDisplay(config.getDefaultDisplay());
    display->setView(find_view(config, view).c_str());

    // A render that does not name its primaries is in the studio's working space, or with no studio in Rec.
    // 709.
    const bool in_working_space = !linear.primaries && users_config();
    if (!in_working_space && config.hasRole(OCIO::ROLE_INTERCHANGE_SCENE)) {
      const Matrix m = conversion_matrix(linear.gamut(), aces_primaries);
      std::array<double, 16> square{};
      for (size_t i = 0; i < 9; ++i) square[i / 3 * 4 + i % 3] = m[i / 3][i % 3];
      square.back() = 1;
      const auto to_aces = OCIO::MatrixTransform::Create();
      to_aces->setMatrix(square.data());
      steps->appendTransform(to_aces);
      display->setSrc(OCIO::ROLE_INTERCHANGE_SCENE);
    }
    steps->appendTransform(display);
    return to_transform(config.getProcessor(steps), OCIO::OPTIMIZATION_DEFAULT);
  });
}

ColourSpace view_space(const std::string& view) {
  return with_config([&](const OCIO::Config& config) {
    const std::string display = config.getDefaultDisplay();
    const std::string whole = find_view(config, view);
    std::string name = config.getDisplayViewColorSpaceName(display.c_str(), whole.c_str());
    if (name == OCIO::OCIO_VIEW_USE_DISPLAY_NAME || !config.getColorSpace(name.c_str()) ||
        config.getColorSpace(name.c_str())->isData())
      name = display;
    for (const std::string& candidate : {name, display}) {
      const auto space = config.getColorSpace(candidate.c_str());
      if (space && space->getReferenceSpaceType() == OCIO::REFERENCE_SPACE_DISPLAY &&
          config.hasRole(OCIO::ROLE_INTERCHANGE_DISPLAY))
        return measured_display(config, candidate.c_str());
    }
    return named_display(display + " " + whole);
  });
}

}  // namespace glow::ocio
