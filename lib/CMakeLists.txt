if(LINUX)
  glow_layer(base WITHOUT os/portable.cpp LINKS ${CMAKE_DL_LIBS})
else()
  glow_layer(base WITHOUT os/linux.cpp LINKS ${CMAKE_DL_LIBS})
endif()
target_link_libraries(glow_base PUBLIC ${GLOW_FMT} Threads::Threads)

glow_layer(image USES base)
set_source_files_properties(image/pixels.cpp PROPERTIES COMPILE_OPTIONS -O3)

glow_layer(look USES base WITHOUT toml_parser.cpp)
target_include_directories(glow_look SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Whatever uses looks links this too, or a parser of its own.
if(NOT SKBUILD)
  add_library(glow_toml_parser OBJECT look/toml_parser.cpp)
  target_include_directories(glow_toml_parser SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
  target_link_libraries(glow_toml_parser PRIVATE glow_look)
endif()
file(GLOB look_files CONFIGURE_DEPENDS look/builtin/*.toml)
glow_embed(builtin_looks.inc STEM ${look_files})

glow_layer(plan USES image look)

if(GLOW_OPENCL)
  glow_layer(device USES image)
  target_compile_definitions(glow_device PRIVATE GLOW_OPENCL)
  target_include_directories(glow_device SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
else()
  glow_layer(device USES image WITHOUT opencl.cpp)
endif()
target_link_libraries(glow_device PUBLIC glow_kernels)
if(MINGW)
  # Halide calls Visual C++'s stack probe, which MinGW has under another name.
  target_link_options(glow_device INTERFACE LINKER:--undefined=___chkstk_ms LINKER:--defsym=__chkstk=___chkstk_ms)
endif()

glow_layer(render USES plan device)

# The layers above are the core. Only those below may know of files and codecs.
if(GLOW_CORE_ONLY)
  return()
endif()

glow_layer(
  io SOURCES animation.cpp cryptomatte.cpp deflate_stream.cpp file_guard.cpp files.cpp format.cpp frames.cpp interleaved.cpp layers.cpp module.cpp
  labels/exif.cpp output_file.cpp reader.cpp row_reader.cpp upright.cpp writer.cpp
  exr/context.cpp exr/exr_reader.cpp exr/exr_writer.cpp exr/header.cpp exr/limits.cpp exr/deflate.cpp exr/predicted.cpp
  USES image
  LINKS OpenEXR::OpenEXRCore PkgConfig::isal libdeflate::libdeflate_shared nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(io/exr/deflate.cpp io/exr/predicted.cpp io/png/png_writer.cpp io/png/rows.cpp
                            PROPERTIES COMPILE_OPTIONS -O3)

add_library(glow_icc STATIC io/labels/icc.cpp io/labels/to_rgb.cpp)
target_link_libraries(glow_icc PUBLIC glow_io PRIVATE PkgConfig::lcms)
add_library(glow_png_jpeg MODULE io/modules/png_jpeg.cpp io/jpeg/jpeg_reader.cpp io/jpeg/jpeg_writer.cpp io/jpeg/markers.cpp
            io/png/chunks.cpp io/png/inflater.cpp io/png/png_reader.cpp io/png/png_writer.cpp io/png/rows.cpp)
target_link_libraries(glow_png_jpeg PRIVATE glow_icc PkgConfig::isal PkgConfig::zlib_ng PNG::PNG JPEG::JPEG)
add_library(glow_formats MODULE io/modules/formats.cpp io/modules/oiio.cpp io/modules/oiio_flip.cpp
            io/modules/oiio_labels.cpp io/modules/oiio_reader.cpp io/modules/oiio_text.cpp io/modules/oiio_writer.cpp)
target_link_libraries(glow_formats PRIVATE glow_icc OpenImageIO::OpenImageIO TIFF::TIFF)
add_library(glow_ocio MODULE io/modules/ocio.cpp)
target_link_libraries(glow_ocio PRIVATE glow_io OpenColorIO::OpenColorIO)
add_library(glow_webp MODULE io/modules/webp.cpp io/webp/webp_reader.cpp io/webp/webp_writer.cpp)
target_link_libraries(glow_webp PRIVATE glow_icc PkgConfig::webp)
add_library(glow_luminance_chroma MODULE io/modules/luminance_chroma.cpp)
target_link_libraries(glow_luminance_chroma PRIVATE glow_io OpenEXR::OpenEXR)
add_custom_target(glow_modules DEPENDS glow_formats glow_luminance_chroma glow_ocio glow_png_jpeg glow_webp)
configure_file(${GLOW_LABEL_FONT} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/glow_labels.ttf COPYONLY)

glow_layer(shot USES render io)

glow_layer(movie USES render io LINKS nlohmann_json::nlohmann_json)
glow_layer(sequence USES shot movie LINKS nlohmann_json::nlohmann_json)

glow_layer(compare USES render io LINKS nlohmann_json::nlohmann_json)
target_include_directories(glow_compare PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS compare/report.html)
file(READ compare/report.html page)
file(CONFIGURE OUTPUT report_page.inc CONTENT "R\"html(@page@)html\"" @ONLY)

glow_layer(fit USES shot compare LINKS Eigen3::Eigen)

glow_layer(tune USES sequence LINKS nlohmann_json::nlohmann_json)
target_include_directories(glow_tune SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${HTTPLIB_INCLUDE_DIR})
file(GLOB page_files CONFIGURE_DEPENDS tune/page/*)
glow_embed(tune_page.inc FILENAME ${page_files})

# The public library. Being shared, it keeps its dependencies out of its users' builds.
add_library(glow SHARED api/glow.cpp)
add_library(glow::glow ALIAS glow)
target_include_directories(glow PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(glow INTERFACE cxx_std_17)
target_link_libraries(glow PRIVATE glow_shot glow_toml_parser)
target_link_options(glow PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(glow PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
add_dependencies(glow glow_modules)
