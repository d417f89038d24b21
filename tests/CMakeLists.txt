find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(glow_tests ${test_sources} support/cli.cpp support/image.cpp support/reference.cpp)
target_include_directories(glow_tests PRIVATE .)
target_link_libraries(glow_tests PRIVATE glow_job GTest::gtest_main OpenEXR::OpenEXR OpenImageIO::OpenImageIO nlohmann_json::nlohmann_json)
set_source_files_properties(${test_sources} PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(
  support/cli.cpp PROPERTIES COMPILE_DEFINITIONS
                             "GLOW_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";GLOW_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")
add_dependencies(glow_tests glowtool)

gtest_discover_tests(glow_tests DISCOVERY_TIMEOUT 60)

# The tests above use the best instruction set that the machine has. These cap it.
if(Halide_CMAKE_TARGET MATCHES "^x86-64")
  foreach(isa avx2 baseline)
    gtest_discover_tests(glow_tests TEST_PREFIX ${isa}. TEST_FILTER "Accuracy.*:ClassicLooks.*:Formats.StrengthZero*"
                         DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT GLOWTOOL_ISA=${isa})
  endforeach()
endif()

file(GLOB golden_cases CONFIGURE_DEPENDS golden/*/commands)
foreach(commands IN LISTS golden_cases)
  cmake_path(GET commands PARENT_PATH case)
  cmake_path(GET case FILENAME name)
  add_test(NAME Golden.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golden/run.sh $<TARGET_FILE:glowtool> ${case})
endforeach()
