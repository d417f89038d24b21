#include "io/writer.h"

#include "io/exr/exr_writer.h"
#include "io/module.h"

namespace glow {

std::unique_ptr<Writer> create_writer(const WriteRequest& request, OutputFile& file) {
  const std::string_view plugin = request.format->plugin;
  if (plugin == "openexr") return create_exr_writer(request, file);
  if (plugin == "png" || plugin == "jpeg") return png_jpeg_module().create(request, file);
  return plugin == "webp" ? webp_module().create(request, file) : formats_module().create(request, file);
}

}  // namespace glow
