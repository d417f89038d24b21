include(CMakePackageConfigHelpers)

set(man_page ${PROJECT_BINARY_DIR}/glowtool.1)
add_custom_command(
  OUTPUT ${man_page}
  COMMAND ${PROJECT_SOURCE_DIR}/tools/manual.sh $<TARGET_FILE:glowtool> man > ${man_page}
  DEPENDS glowtool tools/manual.sh)
add_custom_target(glow_man_page ALL DEPENDS ${man_page})

# Always lib/, which is where the program looks for its modules.
install(TARGETS glowtool glow_formats glow_luminance_chroma glow_ocio glow_png_jpeg glow_webp
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS glow EXPORT glowtool LIBRARY DESTINATION lib)
install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/glow_labels.ttf DESTINATION lib)
install(DIRECTORY lib/include/ DESTINATION include)
install(DIRECTORY lib/look/builtin/ DESTINATION share/glowtool/looks)
install(FILES ${man_page} DESTINATION share/man/man1)
install(FILES apps/glowtool/glowtool.bash DESTINATION share/bash-completion/completions RENAME glowtool)
install(FILES LICENSE DESTINATION share/licenses/glowtool)

install(EXPORT glowtool NAMESPACE glow:: FILE glowtoolConfig.cmake DESTINATION lib/cmake/glowtool)
write_basic_package_version_file(glowtoolConfigVersion.cmake COMPATIBILITY SemanticVersion)
install(FILES ${PROJECT_BINARY_DIR}/glowtoolConfigVersion.cmake DESTINATION lib/cmake/glowtool)
