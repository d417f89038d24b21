#include "io/writer.h"

#include "io/exr/exr_writer.h"
#include "io/module.h"

namespace glow {

std::unique_ptr<Writer> create_writer(const WriteRequest& request, OutputFile& file) {
  if (request.format->is_exr()) return create_exr_writer(request, file);
  return formats_module().create(request, file.path(), [&file](auto bytes) { file.write_at(0, bytes); });
}

}  // namespace glow
