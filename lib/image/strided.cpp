#include "image/strided.h"

#include <cstring>

namespace glow {
namespace {

template <size_t size, bool into_plane>
void copy_rows(const Plane& plane, const Strided strided) {
  const ptrdiff_t width = plane.box().width();
  for (int y = 0; y < plane.box().height(); ++y) {
    std::byte* dense = plane.row(plane.box().y.begin + y).data();
    std::byte* spaced = strided.first + y * strided.down;
#pragma GCC unroll 8
    for (ptrdiff_t x = 0; x < width; ++x, dense += size, spaced += strided.across) {
      std::memcpy(into_plane ? dense : spaced, into_plane ? spaced : dense, size);
    }
  }
}

template <bool into_plane>
void copy(const Plane& plane, const Strided& strided) {
  switch (size_of(plane.type())) {
    case 1: return copy_rows<1, into_plane>(plane, strided);
    case 2: return copy_rows<2, into_plane>(plane, strided);
    default: return copy_rows<4, into_plane>(plane, strided);
  }
}

}  // namespace

void copy_samples(const Strided& from, const Plane& to) { copy<true>(to, from); }
void copy_samples(const Plane& from, const Strided& to) { copy<false>(from, to); }

}  // namespace glow
