#include "render/device_tables.h"

#include "image/padding.h"
#include "plan/merge.h"

namespace glow {

template <class Value>
Memory DeviceTables::table(const std::vector<Value>& values, const Device& device) {
  if (device.is_cpu()) return device.upload(values);
  const std::scoped_lock lock(mutex_);
  Memory& memory = tables_[{values.data(), &device}];
  if (!memory.block) memory = device.upload(values);
  return memory;
}

DeviceTables::Bank DeviceTables::bank(const FilterBank& bank, bool in_groups, const Device& device) {
  const halide_dimension_t outputs{bank.outputs.begin, bank.stride, 1};
  const halide_dimension_t taps{0, round_up(bank.taps, in_groups ? tap_padding : 1), bank.stride};
  return {{table(bank.first, device), halide_type_of<int>(), {outputs}},
          {table(bank.weights, device), halide_type_of<float>(), {outputs, taps}}};
}

std::span<const Step> DeviceTables::fitted(std::span<const Step> steps, const Device& device) {
  if (device.is_cpu()) return steps;
  const std::scoped_lock lock(mutex_);
  std::vector<Step>& fewer = merged_[{steps.data(), steps.size()}];
  if (fewer.empty()) fewer = merged(steps);
  return fewer;
}

const FilterBank& DeviceTables::identity(Range rows) {
  const std::scoped_lock lock(mutex_);
  if (identity_.taps == 0)
    identity_ = make_bank(rows, BankLayout::tight, [](int row, auto& taps) { taps.push_back({row, 1}); });
  return identity_;
}

}  // namespace glow
