#include "device/runtime.h"

#include <HalideRuntime.h>

#include <array>
#include <cstdlib>
#include <string>

#include "base/error.h"
#include "base/parse.h"

namespace glow {
namespace {

thread_local std::string last_message;

/// Kernels that need this feature are passed over. It belongs to the instruction set just above the cap.
halide_target_feature_t forbidden_feature = halide_target_feature_end;

int can_use_features(int count, const uint64_t* features) {
  const int word = forbidden_feature / 64;
  if (word < count && (features[word] >> (forbidden_feature % 64) & 1) != 0) return 0;
  return halide_default_can_use_target_features(count, features);
}

}  // namespace

void start_runtime() {
  [[maybe_unused]] static const bool started = [] {
    // The default handler aborts.
    halide_set_error_handler([](void*, const char* message) { last_message = message; });
    if (const char* cap = std::getenv("GLOWTOOL_ISA"); cap && *cap) {
      constexpr std::array above{halide_target_feature_avx2, halide_target_feature_avx512,
                                 halide_target_feature_end};
      forbidden_feature =
          above.at(with_context("GLOWTOOL_ISA", [&] { return parse_choice(cap, "baseline|avx2|avx512"); }));
      halide_set_custom_can_use_target_features(can_use_features);
    }
    return true;
  }();
}

const std::string& last_kernel_message() { return last_message; }

}  // namespace glow
