cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES CXX)

if(GLOWTOOL_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(glowtool GIT_REPOSITORY ${GLOWTOOL_REPOSITORY} GIT_TAG ${GLOWTOOL_TAG})
  FetchContent_MakeAvailable(glowtool)
else()
  find_package(glowtool REQUIRED)
endif()

add_executable(example main.cpp)
target_compile_features(example PRIVATE cxx_std_23)
target_link_libraries(example PRIVATE glow::glow)
