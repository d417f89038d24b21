add_halide_generator(glow_generators SOURCES alpha.cpp curves.cpp difference.cpp filters.cpp fourier.cpp lens.cpp
                                             light.cpp mattes.cpp regular_filters.cpp samples.cpp surveys.cpp)
target_include_directories(glow_generators PRIVATE ../lib)
target_compile_options(glow_generators PRIVATE -O0)
set_target_properties(glow_generators PROPERTIES NO_SYSTEM_FROM_IMPORTED NO RUNTIME_OUTPUT_DIRECTORY .)

# Best first: the first that the processor supports is chosen at run time.
if(Halide_CMAKE_TARGET MATCHES "^x86-64")
  set(avx2 cmake-sse41-avx-avx2-fma-f16c)
  set(targets_cpu ${avx2}-avx512-avx512_skylake ${avx2} cmake)
else()
  set(targets_cpu host)
endif()
# The driver compiles these for the card that it has. Neither needs a toolkit here.
set(targets_cuda cmake-cuda-cuda_capability_61)
set(targets_opencl cmake-opencl)

add_halide_runtime(glow_halide_runtime TARGETS cmake NO_DEFAULT_TARGETS)
add_library(glow_kernels INTERFACE)
set(declarations "#pragma once\n")

macro(compile function generator device)
  add_halide_library(
    ${function}_kernel FROM glow_generators GENERATOR ${generator} FUNCTION_NAME ${function}
    USE_RUNTIME glow_halide_runtime TARGETS ${targets_${device}} FEATURES no_bounds_query PARAMS ${ARGN})
  target_link_libraries(glow_kernels INTERFACE ${function}_kernel)
  string(APPEND declarations "#include \"${function}_kernel.h\"\n")
endmacro()

# cpu_kernel(NAME GENERATOR PARAMS...) declares the function glow_NAME in kernels.h.
macro(cpu_kernel name generator)
  compile(glow_${name} ${generator} cpu ${ARGN})
endmacro()

# gpu_kernel(NAME GENERATOR PARAMS...) declares on_any::NAME, an array of one function for each kind of device.
macro(gpu_kernel name generator)
  compile(glow_${name}_cuda ${generator} cuda ${ARGN})
  compile(glow_${name}_opencl ${generator} opencl ${ARGN})
  set(on_cpu nullptr)
  if(TARGET glow_${name}_kernel)
    set(on_cpu glow_${name})
  endif()
  string(APPEND tables "inline constexpr std::array<decltype(&glow_${name}_cuda), 3> ${name}"
                       "{${on_cpu}, glow_${name}_cuda, glow_${name}_opencl};\n")
endmacro()

macro(kernel)
  cpu_kernel(${ARGN})
  gpu_kernel(${ARGN})
endmacro()

# The glow itself.
foreach(name vertical resample copy clear shape mix gather transpose product settle tier quieten)
  kernel(${name} ${name})
endforeach()
foreach(name slide halve enlarge)
  cpu_kernel(${name} ${name})
endforeach()
gpu_kernel(separable_small separable rows=2)
gpu_kernel(separable_large separable rows=4)
foreach(radix 2 3 4 5 8)
  kernel(butterfly_${radix} butterfly radix=${radix})
endforeach()
kernel(emit_half emit colour.type=uint16)
kernel(emit_float emit colour.type=uint32)
kernel(composite_half composite beauty.type=uint16 result.type=uint16)
kernel(composite_float composite beauty.type=uint32 result.type=uint32)

# Work on a band that has just been decoded or is about to be encoded, and work that is done once.
foreach(name weigh pick uncovered unmix transfer tabulated associate cover uncover census difference star pupil power diffract)
  cpu_kernel(${name} ${name})
endforeach()
cpu_kernel(peak_half peak input.type=uint16)
cpu_kernel(peak_float peak input.type=uint32)
cpu_kernel(extremes_half extremes colour.type=uint16)
cpu_kernel(extremes_float extremes colour.type=uint32)
cpu_kernel(half_to_float convert input.type=uint16 output.type=uint32)
cpu_kernel(float_to_half convert input.type=uint32 output.type=uint16)
foreach(type uint8 uint16 uint32)
  cpu_kernel(bounds_${type} bounds input.type=${type} bounds.type=${type})
  cpu_kernel(widen_${type} widen input.type=${type})
endforeach()
foreach(type uint8 uint16)
  cpu_kernel(look_up_${type} look_up codes.type=${type})
  cpu_kernel(quantise_${type} quantise output.type=${type})
endforeach()

file(CONFIGURE OUTPUT kernels.h CONTENT "${declarations}#include <array>\nnamespace glow::on_any {\n${tables}}\n")
