#include "render/pixels/brightest_lights.h"

#include <algorithm>

#include "render/pixels/samples.h"
#include "render/pixels/survey.h"

namespace glow {
namespace {

constexpr size_t most_lights = 3;
// As shares of the picture's peak: where a light ends, and below which it is no rival.
constexpr float outline = 0.7F;
constexpr double rival = 0.9;

/// Takes out of `brightness` the pixels above `floor` that are joined to this one. Its share is their peak.
Light take_light(const Plane& brightness, float floor, int x, int y) {
  const Box& box = brightness.box();
  Light light{{0, 0}, 0};
  double total = 0;
  for (std::vector<std::pair<int, int>> open{{x, y}}; !open.empty();) {
    std::tie(x, y) = open.back();
    open.pop_back();
    if (!box.x.contains(x) || !box.y.contains(y)) continue;
    const float value = std::exchange(brightness.row<float>(y)[x - box.x.begin], 0);
    if (value <= floor) continue;
    // It starts from 0, so the centre moves smoothly as pixels join and leave.
    const double excess = value - floor;
    total += excess * excess;
    light = {{light.centre[0] + excess * excess * x, light.centre[1] + excess * excess * y},
             std::max<double>(light.share, value)};
    open.insert(open.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
  }
  return {{light.centre[0] / total, light.centre[1] / total}, light.share};
}

}  // namespace

std::vector<Light> brightest_lights(const RgbPlanes& floats) {
  const Plane brightness = transformed(floats, {{{1, 1, 1}}})[0];
  const float peak = largest_magnitude(brightness);
  std::vector<Light> lights;
  for (int y = brightness.box().y.begin; y < brightness.box().y.end; ++y) {
    for (int x = brightness.box().x.begin; const float& value : brightness.row<const float>(y)) {
      if (value > rival * peak) lights.push_back(take_light(brightness, outline * peak, x, y));
      ++x;
    }
  }
  std::ranges::stable_sort(lights, std::greater(), &Light::share);
  // A light's share is how far it is above the first that is left out. The rest is for an exact tie.
  const double cut = lights.size() > most_lights ? lights[most_lights].share : rival * peak;
  lights.resize(std::min(lights.size(), most_lights));
  double total = 0;
  for (Light& light : lights) total += light.share += 1e-6 * peak - cut;
  for (Light& light : lights) light.share /= total;
  return lights;
}

}  // namespace glow
