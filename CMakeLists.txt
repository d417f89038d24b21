cmake_minimum_required(VERSION 4.4)
project(glowtool VERSION 0.1.0 LANGUAGES C CXX)

# A cross compiler may be one release behind, as conda-forge's are.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "glowtool needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(GLOW_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(GLOW_CORE_ONLY "Build only the renderer, which knows no files" OFF)
option(GLOW_OPENCL "Build the kernels for OpenCL too" ON)
option(GLOW_PYTHON "Build the Python module" OFF)
set(GLOW_SANITIZE "" CACHE STRING "The value for -fsanitize, such as address,undefined or thread")
set(GLOW_KERNELS_FROM "" CACHE PATH "Another build of this source, whose kernels are used instead of compiling them")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# A target's files compile together, as most of a file's own time would go on the same headers and templates.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 30)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(GLOW_KERNELS_FROM)
  include(${GLOW_KERNELS_FROM}/halide_generators/kernel_targets.cmake)
else()
  add_subdirectory(halide_generators)
endif()

# After the generators, which run only at build time.
if(GLOW_SANITIZE)
  add_compile_options(-fsanitize=${GLOW_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                      -Wno-maybe-uninitialized)
  add_link_options(-fsanitize=${GLOW_SANITIZE})
endif()

# The modules in lib/ are found through an RPATH, which unlike a RUNPATH also serves a sanitizer's dlopen.
# A separate one for the build would be padded with an empty entry, which stands for the current folder.
if(NOT GLOW_CORE_ONLY)
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
  set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
  add_link_options(LINKER:--disable-new-dtags LINKER:--as-needed)
endif()

add_subdirectory(lib)
if(GLOW_PYTHON)
  add_subdirectory(apps/python)
endif()
if(GLOW_TESTS)
  add_subdirectory(tests/core)
endif()
if(GLOW_CORE_ONLY)
  return()
endif()
add_subdirectory(apps/glowtool)
include(cmake/Install.cmake)
if(GLOW_TESTS)
  enable_testing()
  add_subdirectory(apps/glowbench)
  add_subdirectory(tests)
endif()
