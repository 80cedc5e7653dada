# The targets `jansson`, `md`, `deflate`, `yaml` and `cmocka`: the system's libraries, or, for
# another system, built from the folders that scripts/need-source unpacks.
set(SANDGAUGE_SOURCES "" CACHE PATH "Where the libraries' sources are; empty for installed ones")

function(installed_library name header library)
  string(TOUPPER ${name} variable)
  find_path(${variable}_INCLUDE ${header} REQUIRED)
  find_library(${variable}_LIBRARY NAMES ${library} ${name} REQUIRED)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${${variable}_INCLUDE})
  target_link_libraries(${name} INTERFACE ${${variable}_LIBRARY})
endfunction()

# Their own build systems would each probe every cross compiler, for longer than this compiles.
function(built_library name folder headers patterns)
  list(TRANSFORM patterns PREPEND ${SANDGAUGE_SOURCES}/${folder}/)
  file(GLOB sources ${patterns})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${SANDGAUGE_SOURCES}/${folder}/${headers}
                             ${PROJECT_BINARY_DIR}/${name})
  target_compile_definitions(${name} PRIVATE NDEBUG ${ARGN})
  target_compile_options(${name} PRIVATE -w -ffile-prefix-map=${SANDGAUGE_SOURCES}/=)
endfunction()

function(configure_jansson)
  set(json_inline inline)
  set(json_have_long_long 1)
  set(json_have_localeconv 0) # the program never leaves the C locale
  set(json_have_atomic_builtins 1)
  set(json_have_sync_builtins 1)
  configure_file(${SANDGAUGE_SOURCES}/jansson/src/jansson_config.h.in jansson/jansson_config.h @ONLY)
endfunction()

if(SANDGAUGE_SOURCES)
  configure_jansson()
  file(CONFIGURE OUTPUT jansson/jansson_private_config.h CONTENT "#define HAVE_STDINT_H 1\n")
  built_library(jansson jansson src src/*.c HAVE_CONFIG_H)
  # That header only adds aliases, which macOS can't have.
  file(CONFIGURE OUTPUT md/config.h CONTENT "#define LIBMD_LOCAL_LINK_H\n")
  built_library(md libmd include src/sha2.c)
  built_library(deflate libdeflate . "lib/deflate_decompress.c;lib/utils.c;lib/x86/cpu_features.c")
  built_library(yaml libyaml include src/*.c YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2
                YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
  target_compile_definitions(yaml PUBLIC YAML_DECLARE_STATIC)
  if(SANDGAUGE_TESTS)
    built_library(cmocka cmocka include src/cmocka.c HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H)
    # Or else it declares a uintptr_t of its own, which is wrong for musl on arm64.
    target_compile_definitions(cmocka PUBLIC $<$<PLATFORM_ID:Linux>:_UINTPTR_T>)
  endif()
else()
  installed_library(jansson jansson.h libjansson.a)
  installed_library(md sha2.h libmd.a)
  installed_library(deflate libdeflate.h libdeflate.a)
  installed_library(yaml yaml.h libyaml.a)
  if(SANDGAUGE_TESTS)
    installed_library(cmocka cmocka.h cmocka)
  endif()
endif()
