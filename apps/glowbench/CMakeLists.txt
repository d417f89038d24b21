add_executable(glowbench kernels.cpp)
target_link_libraries(glowbench PRIVATE glow glow_render glow_io glow_toml_parser)

add_executable(libpng_copy peers/libpng_copy.cpp)
target_link_libraries(libpng_copy PRIVATE glow_base PNG::PNG)
