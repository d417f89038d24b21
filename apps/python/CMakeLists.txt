find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 3 REQUIRED)

# The project's warnings are for its own sources, not for nanobind's.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(_core STABLE_ABI NOMINSIZE  NB_SUPPRESS_WARNINGS array.cpp module.cpp renderer.cpp
                    result_memory.cpp threads.cpp toml_parser.cpp wording.cpp)
target_compile_options(_core PRIVATE ${warnings})
target_link_libraries(_core PRIVATE glow_render)
target_compile_definitions(_core PRIVATE GLOW_VERSION="${PROJECT_VERSION}")
if(LINUX)
  # Another module in the process may have a Halide runtime of its own.
  target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS _core DESTINATION glowtool)
  # The notices of what is compiled into it. fmt's licence asks for none in object code.
  foreach(library halide nanobind)
    file(GLOB_RECURSE notices ${halide}/../${library}-*.dist-info/LICENSE*)
    install(FILES ${notices} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/${library})
  endforeach()
  return()
endif()
# So that PYTHONPATH=build/python finds the whole package.
set(package ${PROJECT_BINARY_DIR}/python/glowtool)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/glowtool CONFIGURE_DEPENDS glowtool/*py glowtool/*.pyi glowtool/py.typed)
foreach(name IN LISTS scripts)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/glowtool/${name} ${package}/${name} SYMBOLIC)
endforeach()
