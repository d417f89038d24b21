find_package(GTest REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_library(glow_test_support OBJECT support/cli.cpp support/containers.cpp support/core_driver.cpp support/image.cpp
                                     support/parser_checks.cpp support/reference.cpp)
target_include_directories(glow_test_support PUBLIC .)
target_compile_definitions(glow_test_support PRIVATE GLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                     GLOW_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(glow_test_support PUBLIC glow glow_sequence GTest::gtest_main OpenEXR::OpenEXR OpenImageIO::OpenImageIO
                                               nlohmann_json::nlohmann_json PkgConfig::lcms ZLIB::ZLIB)

# Each file has a namespace of its own, so that compiled together they cannot call each other's helpers.
file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(glow_tests ${test_sources})
target_compile_options(glow_tests PRIVATE -O0)
target_link_libraries(glow_tests PRIVATE glow_test_support glow_toml_parser)
add_dependencies(glow_tests glowtool)

gtest_discover_tests(glow_tests DISCOVERY_TIMEOUT 60)

# The tests above run on the CPU, with the best instruction set that it has. The maths is checked on the others too.
set(variants opencl GLOW_TEST_DEVICE cuda GLOW_TEST_DEVICE)
if(Halide_CMAKE_TARGET MATCHES "^x86-64")
  list(APPEND variants avx2 GLOWTOOL_ISA baseline GLOWTOOL_ISA)
endif()
while(variants)
  list(POP_FRONT variants variant variable)
  gtest_discover_tests(glow_tests TEST_PREFIX ${variant}. TEST_FILTER "Accuracy.*:ClassicLooks.*:Lens.*"
                       DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT ${variable}=${variant})
endwhile()

if(GLOW_PYTHON)
  add_dependencies(glow_tests _core)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "Python.\\1" name ${file})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest --quiet ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                            ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()

# So that it keeps compiling between runs of the fuzzer.
add_library(fuzz_parsers OBJECT system/fuzz_parsers.cpp)
target_include_directories(fuzz_parsers PRIVATE .)

add_library(mock_cuda SHARED support/mock_cuda.cpp)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock)
add_dependencies(glow_tests mock_cuda)

file(GLOB golden_cases CONFIGURE_DEPENDS golden/*/commands)
foreach(commands IN LISTS golden_cases)
  cmake_path(GET commands PARENT_PATH case)
  cmake_path(GET case FILENAME name)
  add_test(NAME Golden.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golden/run.sh $<TARGET_FILE:glowtool> ${case})
endforeach()
