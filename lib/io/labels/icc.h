#pragma once

#include <memory>
#include <string>

#include "image/part.h"

// ICC profiles, through lcms2.
namespace glow {

/// Labels `part`, whose channels and model are known, by `profile`. One for another kind of pixel is passed
/// over. One that cannot be understood is kept, and changes nothing else.
void read_profile(std::string profile, Part& part);

/// The profile that `part` needs in a format that is otherwise taken to be in `usual`. Empty if it needs
/// none.
std::string profile_for(const Part& part, const ColourSpace& usual = srgb_space());

/// From interleaved 16-bit pixels of a model other than `plain` to 16-bit RGB in `to`.
class ProfileTransform {
 public:
  ProfileTransform(const Part& from, const ColourSpace& to);

  /// False where there is no profile that says how.
  bool exists() const { return transform_ != nullptr; }
  /// May be called from many threads.
  void apply(const uint16_t* pixels, uint16_t* rgb, size_t count) const;

 private:
  std::shared_ptr<void> transform_;
};

}  // namespace glow
