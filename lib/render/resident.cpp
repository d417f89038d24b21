#include "render/resident.h"

#include "plan/binomial.h"
#include "plan/merge.h"

namespace glow {

template <class Value>
Memory Resident::table(const std::vector<Value>& values) {
  if (device_.is_cpu()) return device_.upload(values);
  const std::scoped_lock lock(mutex_);
  Memory& memory = tables_[values.data()];
  if (!memory.block) memory = device_.upload(values);
  return memory;
}

std::pair<View, View> Resident::tables(const FilterBank& bank, bool in_groups) {
  const halide_dimension_t outputs{bank.outputs.begin, bank.stride, 1};
  const halide_dimension_t taps{0, round_up(bank.taps, in_groups ? tap_padding : 1), bank.stride};
  return {{table(bank.first), halide_type_of<int>(), {outputs}},
          {table(bank.weights), halide_type_of<float>(), {outputs, taps}}};
}

std::span<const Step> Resident::fitted(std::span<const Step> steps) {
  if (device_.is_cpu()) return steps;
  const std::scoped_lock lock(mutex_);
  std::vector<Step>& fewer = steps_[{steps.data(), steps.size()}];
  if (fewer.empty()) fewer = merged(steps);
  return fewer;
}

std::array<Surface, 3> Resident::colour(const RgbPlanes& colour, const Box& window) const {
  std::array<Surface, 3> surfaces;
  for (size_t c = 0; c < 3; ++c) {
    const bool repeats = c > 0 && colour[c].memory() == colour[0].memory();
    surfaces[c] = repeats ? surfaces[0] : plane(colour[c].framed(window));
  }
  return surfaces;
}

Surface Resident::plane(const Plane& plane) const {
  const auto found = planes_.find(plane.memory().host.get());
  const bool is_kept = found != planes_.end() && found->second.box() == plane.box();
  return is_kept ? found->second : Surface::of(plane, device_);
}

}  // namespace glow
