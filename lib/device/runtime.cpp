#include "device/runtime.h"

#include <cstdlib>
#include <new>
#include <string>

#include "base/error.h"
#include "base/parse.h"

namespace glow {
namespace {

thread_local std::string last_message;

/// The first feature of the instruction set just above the cap.
halide_target_feature_t forbidden_feature = halide_target_feature_end;

int can_use_features(int count, const uint64_t* features) {
  const int word = forbidden_feature / 64;
  if (word < count && (features[word] >> (forbidden_feature % 64) & 1) != 0) return 0;
  return halide_default_can_use_target_features(count, features);
}

Buffer<void, 2> view(const Plane& plane, halide_type_t type) {
  const Box& box = plane.box();
  const std::array<halide_dimension_t, 2> shape{
      {{box.x.begin, box.width(), 1}, {box.y.begin, box.height(), static_cast<int>(plane.stride())}}};
  return Buffer<void, 2>(type, plane.row(box.y.begin).data(), 2, shape.data());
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

void check_kernel(int status) {
  if (status == halide_error_code_out_of_memory) throw std::bad_alloc();
  if (status != halide_error_code_success) fail("a kernel failed: {}", last_message);
}

const std::string& last_kernel_message() { return last_message; }

Buffer<void, 2> bits(const Plane& plane) { return view(plane, bits_type(plane.type())); }

Buffer<float, 2> floats(const Plane& plane) { return view(plane, halide_type_of<float>()).as<float>(); }

}  // namespace glow
