#include "base/os/shared_library.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "base/error.h"

namespace glow {

#ifdef _WIN32

SharedLibrary::SharedLibrary(const char* name)
    : handle_(LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {
  if (!handle_) fail("there is no driver: {} cannot be loaded", name);
}

void* SharedLibrary::find(const char* function) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), function));
}

#else

SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_GLOBAL)) {
  if (!handle_) fail("there is no driver: {}", dlerror());
}

void* SharedLibrary::find(const char* function) const { return dlsym(handle_, function); }

#endif

void* SharedLibrary::require(const char* function) const {
  void* address = find(function);
  if (!address) fail("the driver is too old: it lacks {}", function);
  return address;
}

}  // namespace glow
