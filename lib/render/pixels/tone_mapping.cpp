#include "render/pixels/tone_mapping.h"

#include <bit>

#include "base/text.h"
#include "device/surface.h"
#include "kernels.h"

namespace glow {
namespace {

// AgX works between two sets of primaries that lie inside those of Rec. 2020.
constexpr Matrix agx_inset{{{0.856627153, 0.095121241, 0.048251606},
                            {0.137318973, 0.761241991, 0.101439036},
                            {0.111898213, 0.076799419, 0.811302368}}};
constexpr Matrix agx_outset{{{1.127100582, -0.110606643, -0.016493939},
                             {-0.141329763, 1.157823702, -0.016493939},
                             {-0.141329763, -0.110606643, 1.251936407}}};

std::array<double, 9> by_rows(const Matrix& matrix) { return std::bit_cast<std::array<double, 9>>(matrix); }

/// `run` starts a kernel on the samples' bits, and the view that it is to write.
DisplayView view_of(auto run) {
  const auto transform = [run](const RgbPlanes& floats) {
    if (floats[0].empty()) return floats;
    const Surface shown(floats[0].box(), 3, device_of(floats[0]));
    run(shown.device(), bits(floats), shown.exact());
    return shown.planes();
  };
  return {transform, srgb_space().linear(), srgb_space()};
}

}  // namespace

std::optional<DisplayView> builtin_view(std::string_view name, const Primaries& primaries) {
  if (lower(name) == "neutral") {
    return view_of([matrix = by_rows(conversion_matrix(primaries, rec709_primaries))](
                       const Device& device, std::array<View, 3> colour, View output) {
      device.run(kernels::neutral,
                 {.colour = std::move(colour), .matrix = matrix, .output = std::move(output)});
    });
  }
  if (lower(name) != "agx") return std::nullopt;
  const Primaries wide = known_colour_space("lin_rec2020")->gamut();
  return view_of([inset = by_rows(agx_inset * conversion_matrix(primaries, wide)),
                  outset = by_rows(conversion_matrix(wide, rec709_primaries) * agx_outset)](
                     const Device& device, std::array<View, 3> colour, View output) {
    device.run(kernels::agx,
               {.colour = std::move(colour), .matrix = inset, .outset = outset, .output = std::move(output)});
  });
}

}  // namespace glow
