# The core needs only Halide and headers.
find_package(Threads REQUIRED)
if(SKBUILD)
  # pip has put fmt and Halide among Python's packages.
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import importlib.util as u; print(*u.find_spec('halide').submodule_search_locations)"
    OUTPUT_VARIABLE halide OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(halide_hints ${halide}/lib/cmake ${halide}/lib64/cmake)
  set(fmt_ROOT ${halide}/../cmeel.prefix)
else()
  find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
endif()
find_package(fmt REQUIRED)
if(GLOW_OPENCL)
  find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
endif()

# Halide's wheel keeps its CMake package inside site-packages.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  file(GLOB found ${prefix}/lib/python3*/site-packages/halide/lib*/cmake)
  list(APPEND halide_hints ${found})
endforeach()
# Before the wheel's pointer to it in share/, which looks for a Python of the target platform.
list(APPEND HalideHelpers_ROOT ${halide_hints})
find_package(HalideHelpers 21 REQUIRED)
if(NOT CMAKE_CROSSCOMPILING)
  find_package(Halide 21 REQUIRED HINTS ${halide_hints})
endif()

if(GLOW_CORE_ONLY)
  set(GLOW_FMT fmt::fmt-header-only)
  return()
endif()

set(GLOW_FMT fmt::fmt)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 5 REQUIRED)
# Its CMake package would bring TLS and compression, which a page on this machine does not need.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
find_package(OpenEXR 3.4 REQUIRED)
find_package(OpenImageIO 3.1.13 REQUIRED)
find_package(OpenColorIO 2.5 REQUIRED)
find_package(libdeflate REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zlib_ng REQUIRED IMPORTED_TARGET zlib-ng)
pkg_check_modules(lcms REQUIRED IMPORTED_TARGET lcms2>=2.14)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp libwebpdemux libwebpmux)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_file(GLOW_LABEL_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu REQUIRED)
