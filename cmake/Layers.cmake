# glow_layer(NAME USES layers... LINKS libraries... [SOURCES files... | WITHOUT files...]) makes lib/NAME the
# library glow_NAME, from all its files unless some are named. A layer's include path holds only its own folder
# and those that it uses, so that the compiler enforces the architecture.
function(glow_layer name)
  cmake_parse_arguments(PARSE_ARGN arg "" "" "USES;LINKS;SOURCES;WITHOUT")
  list(TRANSFORM arg_SOURCES PREPEND ${name}/ OUTPUT_VARIABLE sources)
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  endif()
  list(TRANSFORM arg_WITHOUT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/${name}/)
  list(REMOVE_ITEM sources ${arg_WITHOUT})
  list(TRANSFORM arg_USES PREPEND glow_)
  set(include_dir ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_dir})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${include_dir}/${name} SYMBOLIC)

  add_library(glow_${name} STATIC ${sources})
  target_include_directories(glow_${name} PUBLIC ${include_dir})
  target_link_libraries(glow_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})
endfunction()

# glow_embed(OUTPUT FILENAME|STEM files...) writes C++ initialisers of each file's name and text, in the order of
# their names.
function(glow_embed output part)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(path IN LISTS ARGN)
    cmake_path(GET path ${part} name)
    list(APPEND names ${name})
    file(READ ${path} text_of_${name})
  endforeach()
  list(SORT names)
  foreach(name IN LISTS names)
    string(APPEND entries "{\"${name}\", R\"file(${text_of_${name}})file\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()
