#include "base/os/shared_library.h"

#include <dlfcn.h>

#include "base/error.h"

namespace glow {

SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_GLOBAL)) {
  if (!handle_) fail("there is no driver: {}", dlerror());
}

void* SharedLibrary::find(const char* function) const { return dlsym(handle_, function); }

void* SharedLibrary::require(const char* function) const {
  void* address = find(function);
  if (!address) fail("the driver is too old: it lacks {}", function);
  return address;
}

}  // namespace glow
