#include "io/writer.h"

#include "io/exr/exr_writer.h"
#include "io/jpeg/jpeg_writer.h"
#include "io/module.h"
#include "io/png/png_writer.h"

namespace glow {

std::unique_ptr<Writer> create_writer(const WriteRequest& request, OutputFile& file) {
  const std::string_view plugin = request.format->plugin;
  if (plugin == "openexr") return create_exr_writer(request, file);
  if (plugin == "png") return create_png_writer(request, file);
  if (plugin == "jpeg") return create_jpeg_writer(request, file);
  return (plugin == "webp" ? webp_module() : formats_module()).create(request, file);
}

}  // namespace glow
