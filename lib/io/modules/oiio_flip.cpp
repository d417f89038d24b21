#include <OpenImageIO/imagebuf.h>
#include <OpenImageIO/imagebufalgo.h>

#include <cmath>

#include "base/error.h"
#include "io/modules/oiio.h"

#if OIIO_VERSION_LESS(3, 2, 0)
// The library has had this since 3.1.13, but its headers declare it only from 3.2.
OIIO_NAMESPACE_BEGIN
namespace ImageBufAlgo::experimental {
OIIO_API ImageBuf FLIP_diff(const ImageBuf& ref, const ImageBuf& test, KWArgs options, ROI roi, int nthreads);
}
OIIO_NAMESPACE_END
#endif

namespace glow::oiio {
namespace {

OIIO::ImageBuf to_image(const RgbPlanes& colour) {
  const Box& box = colour[0].box();
  OIIO::ImageBuf image(OIIO::ImageSpec(box.width(), box.height(), 3, OIIO::TypeFloat));
  for (size_t c = 0; c < 3; ++c) {
    copy_samples(colour[c], {static_cast<std::byte*>(image.localpixels()) + c * sizeof(float),
                             image.pixel_stride(), image.scanline_stride()});
  }
  return image;
}

}  // namespace

FlipError flip(const RgbPlanes& golden, const RgbPlanes& actual, bool hdr, int threads) {
  use_threads(threads);
  OIIO::ImageBuf map = OIIO::ImageBufAlgo::experimental::FLIP_diff(to_image(golden), to_image(actual),
                                                                   {{"hdr", int{hdr}}}, {}, threads);
  if (map.has_error()) fail("FLIP failed: {}", map.geterror());
  FlipError error{map.spec().get_float_attribute("FLIP:meanerror"),
                  Plane(SampleType::float32, golden[0].box())};
  // An error that is not a number must not pass as a small one.
  if (!std::isfinite(error.mean)) error.mean = 1;
  copy_samples({static_cast<std::byte*>(map.localpixels()), map.pixel_stride(), map.scanline_stride()},
               error.map);
  return error;
}

}  // namespace glow::oiio
