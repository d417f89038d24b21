file(GLOB generator_sources CONFIGURE_DEPENDS *.cpp)
# Halide would take the generators of an earlier build for ready-made ones, where build/bin is on the PATH.
if(NOT CMAKE_CROSSCOMPILING)
  set(CMAKE_DISABLE_FIND_PACKAGE_${PROJECT_NAME}-halide_generators ON)
endif()
add_halide_generator(glow_generators SOURCES ${generator_sources})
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

# kernel(NAME GENERATOR "DEVICES" PARAMS...) compiles a generator, and declares it as kernels::NAME.
macro(kernel name generator devices)
  foreach(device ${devices})
    set(function glow_${name}_${device})
    add_halide_library(
      ${function}_kernel FROM glow_generators GENERATOR ${generator} FUNCTION_NAME ${function}
      USE_RUNTIME glow_halide_runtime TARGETS ${targets_${device}} FEATURES no_bounds_query PARAMS ${ARGN})
    target_link_libraries(glow_kernels INTERFACE ${function}_kernel)
    list(APPEND functions ${function})
  endforeach()
  string(APPEND kernel_list "list(APPEND kernels ${name})\nset(generator_of_${name} ${generator})\n")
endmacro()
set(gpus cuda opencl)
set(all cpu ${gpus})

# The glow itself.
foreach(name vertical resample copy clear grade transform mix clipping headroom gather transpose product extract tier fade_noise)
  kernel(${name} ${name} "${all}")
endforeach()
foreach(name slide halve enlarge)
  kernel(${name} ${name} cpu)
endforeach()
kernel(separable_small separable "${gpus}" rows=2)
kernel(separable_large separable "${gpus}" rows=4)
foreach(radix 2 3 4 5 8)
  kernel(butterfly_${radix} butterfly "${all}" radix=${radix})
endforeach()
set(bits_of_half uint16)
set(bits_of_float uint32)
foreach(type half float)
  set(bits ${bits_of_${type}})
  kernel(emit_${type} emit "${all}" colour.type=${bits})
  kernel(composite_${type} composite "${all}" beauty.type=${bits} result.type=${bits})
  foreach(channels 3 4)
    kernel(emit_${type}_${channels} emit cpu colour.type=${bits} interleaved=${channels})
    kernel(composite_${type}_${channels} composite cpu beauty.type=${bits} result.type=${bits} interleaved=${channels})
  endforeach()
endforeach()

# Work on the inputs and outputs, which is done wherever they lie.
foreach(name weigh background unmix transfer associate cover count_alpha agx neutral)
  kernel(${name} ${name} "${all}")
endforeach()
foreach(type half float)
  kernel(peak_${type} peak "${all}" input.type=${bits_of_${type}})
  kernel(extremes_${type} extremes "${all}" colour.type=${bits_of_${type}})
endforeach()
kernel(half_to_float convert "${all}" input.type=uint16 output.type=uint32)
kernel(float_to_half convert "${all}" input.type=uint32 output.type=uint16)
foreach(type uint8 uint16 uint32)
  kernel(bounds_${type} bounds "${all}" input.type=${type} found.type=${type})
  kernel(widen_${type} widen "${all}" input.type=${type})
  kernel(restride_${type} restride "${gpus}" input.type=${type} output.type=${type})
endforeach()
foreach(type uint8 uint16)
  kernel(look_up_${type} look_up "${all}" codes.type=${type})
  kernel(quantise_${type} quantise "${all}" output.type=${type})
endforeach()

# Work that only files need, or that is done once for a look.
foreach(name pick tabulated uncover locate interpolate difference star pupil power diffract)
  kernel(${name} ${name} cpu)
endforeach()

file(CONFIGURE OUTPUT kernel_list.cmake CONTENT "${kernel_list}set(functions ${functions})\n")
list(TRANSFORM functions APPEND _kernel.h OUTPUT_VARIABLE prototypes)
add_custom_command(
  OUTPUT kernels.h
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/DeclareKernels.cmake
  DEPENDS DeclareKernels.cmake ${CMAKE_CURRENT_BINARY_DIR}/kernel_list.cmake ${prototypes})
add_custom_target(glow_kernel_declarations DEPENDS kernels.h)
list(TRANSFORM functions APPEND _kernel)
add_dependencies(glow_kernel_declarations ${functions})
add_dependencies(glow_kernels glow_kernel_declarations)
export(TARGETS glow_kernels glow_halide_runtime ${functions} FILE kernel_targets.cmake)
