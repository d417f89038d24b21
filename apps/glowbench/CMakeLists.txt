add_executable(glowbench kernels.cpp)
target_link_libraries(glowbench PRIVATE glow glow_render glow_io)
