# The two sources that the build writes: the embedded files, and the version.
file(GLOB embedded RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     locale/*/*.txt site/*.html site/*/*.css site/*/*.js examples/policies/*.toml)
add_custom_command(OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/embedded_files.c "-DFILES=${embedded}"
          -P cmake/embed.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DEPENDS ${embedded} cmake/embed.cmake VERBATIM)

add_custom_target(version_source BYPRODUCTS version.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/version.c -DVERSION=${PROJECT_VERSION}
          -P cmake/version.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

set(GENERATED_SOURCES ${PROJECT_BINARY_DIR}/embedded_files.c ${PROJECT_BINARY_DIR}/version.c)
