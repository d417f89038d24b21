#include "engine/gpu/driver.h"

#include <dlfcn.h>

#include "base/error.h"

namespace glow {

Library::Library(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_GLOBAL)) {
  if (!handle_) fail("there is no driver: {}", dlerror());
}

void* Library::find(const char* function) const {
  void* address = dlsym(handle_, function);
  if (!address) fail("the driver is too old: it lacks {}", function);
  return address;
}

}  // namespace glow
