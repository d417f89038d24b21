# A program on the core alone, which stands in for glowtool where the file libraries cannot be built.
add_executable(glow_core_driver driver.cpp)
target_link_libraries(glow_core_driver PRIVATE glow_toml_parser)
# With every part of the core, so that it links only if none needs anything else.
foreach(layer base image look plan device render)
  target_sources(glow_core_driver PRIVATE $<TARGET_OBJECTS:glow_${layer}>)
endforeach()
target_link_libraries(glow_core_driver PRIVATE glow_render)
