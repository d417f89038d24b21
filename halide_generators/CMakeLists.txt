add_halide_generator(glow_generators SOURCES difference.cpp filters.cpp light.cpp mattes.cpp samples.cpp surveys.cpp)
target_include_directories(glow_generators PRIVATE ../lib)
target_compile_options(glow_generators PRIVATE -O0)
set_target_properties(glow_generators PROPERTIES NO_SYSTEM_FROM_IMPORTED NO RUNTIME_OUTPUT_DIRECTORY .)

# Best first: the first that the processor supports is chosen at run time.
if(Halide_CMAKE_TARGET MATCHES "^x86-64")
  set(avx2 cmake-sse41-avx-avx2-fma-f16c)
  set(cpu_targets ${avx2}-avx512-avx512_skylake ${avx2} cmake)
else()
  set(cpu_targets host)
endif()

add_halide_runtime(glow_halide_runtime TARGETS cmake NO_DEFAULT_TARGETS)
add_library(glow_kernels INTERFACE)

# kernel(NAME GENERATOR PARAMS...) compiles glow_NAME(), and declares it in kernels.h.
function(kernel name generator)
  add_halide_library(
    glow_${name}_kernel FROM glow_generators GENERATOR ${generator} FUNCTION_NAME glow_${name}
    USE_RUNTIME glow_halide_runtime TARGETS ${cpu_targets} FEATURES no_bounds_query PARAMS ${ARGN})
  target_link_libraries(glow_kernels INTERFACE glow_${name}_kernel)
  set(declarations "${declarations}#include \"glow_${name}_kernel.h\"\n" PARENT_SCOPE)
endfunction()

foreach(name vertical resample slide halve enlarge copy shape mix weigh pick uncovered unmix transfer associate
             uncover difference)
  kernel(${name} ${name})
endforeach()

set(half uint16)
set(float uint32)
foreach(type half float)
  kernel(emit_${type} emit colour.type=${${type}})
  kernel(composite_${type} composite beauty.type=${${type}} result.type=${${type}})
  kernel(peak_${type} peak input.type=${${type}})
  kernel(extremes_${type} extremes colour.type=${${type}})
endforeach()
kernel(half_to_float convert input.type=${half} output.type=${float})
kernel(float_to_half convert input.type=${float} output.type=${half})
kernel(widen_uint32 widen input.type=uint32)
foreach(type uint8 uint16)
  kernel(widen_${type} widen input.type=${type})
  kernel(look_up_${type} look_up codes.type=${type})
  kernel(quantise_${type} quantise output.type=${type})
endforeach()

file(CONFIGURE OUTPUT kernels.h CONTENT "#pragma once\n${declarations}")
