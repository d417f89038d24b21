#include "shot/find_view.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "base/parse.h"
#include "device/devices.h"
#include "io/module.h"
#include "render/pixels/baked_transform.h"
#include "render/pixels/tone_mapping.h"

namespace glow {
namespace {

/// Absent unless the view is one of our own, and $OCIO has none of its name.
std::optional<DisplayView> own_view(const Viewing& viewing, const ColourSpace& linear) {
  std::optional<DisplayView> view = builtin_view(viewing.view, linear.gamut());
  if (view && users_colour_config()) {
    if (colour_module().has_view(viewing)) return std::nullopt;
    if (!linear.primaries)
      view = builtin_view(viewing.view, colour_module().find_colour_space("scene_linear").gamut());
  }
  if (view && !viewing.look.empty())
    fail_usage(
        "--view-look: the built-in view {} has no looks; set OCIO to a configuration that has it, such as "
        "Blender's",
        viewing.view);
  if (view && !viewing.display.empty()) view->display = colour_module().display_space(viewing.display);
  return view;
}

ColourTransform by_way_of_the_host(ColourTransform transform) {
  return [transform = std::move(transform)](const RgbPlanes& light) {
    const RgbPlanes shown =
        transform(each_plane(light, [](const Plane& plane) { return cpu_device().fetch(plane); }));
    return each_plane(shown, [&](const Plane& plane) { return device_of(light[0]).fetch(plane); });
  };
}

}  // namespace

std::optional<DisplayView> find_view(const Viewing& viewing, const ColourSpace& working, SampleType type,
                                     RenderContext& context) {
  if (!viewing.has_view()) return std::nullopt;
  const std::string key = fmt::format("{:?} {:?} {:?} {} {}", viewing.view, viewing.display, viewing.look,
                                      working.primaries.value_or(Primaries{}), name_of(type));
  constexpr size_t room = 4;
  return context.views.get(key, room, [&] {
    if (const auto view = own_view(viewing, working.linear())) return *view;
    DisplayView view = colour_module().view(working.linear(), viewing);
    // Deeper codes would show what the table loses.
    view.transform = by_way_of_the_host(type == SampleType::uint8 ? baked(view.transform) : view.transform);
    return view;
  });
}

bool set_viewing(Viewing& viewing, std::string_view name, const std::string& value) {
  if (name == "view") {
    viewing.view = value;
  } else if (name == "display") {
    viewing.display = value;
  } else if (name == "view-look") {
    viewing.look = value;
  } else if (name == "exposure") {
    viewing.exposure = parse_number(value, -32, 32);
  } else {
    return false;
  }
  return true;
}

}  // namespace glow
