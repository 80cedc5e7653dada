cmake_minimum_required(VERSION 3.20)
project(sandgauge VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Measure a sandbox with harmless decoys, and fail when it opens")

option(SANDGAUGE_TESTS "Build the unit tests and the test launchers" OFF)
option(SANDGAUGE_SANITIZE "Build with ASan and UBSan, and the fuzzer too; needs Clang" OFF)
option(SANDGAUGE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")

include(cmake/platform.cmake)
include(cmake/generated.cmake)
include(cmake/libraries.cmake)

file(GLOB sources CONFIGURE_DEPENDS src/*/*.c src/*/*/*.c)
list(FILTER sources EXCLUDE REGEX "/src/os/[^/]+/[^/]+$")
foreach(folder IN LISTS OS_FOLDERS)
  file(GLOB os_sources CONFIGURE_DEPENDS src/os/${folder}/*.c)
  list(APPEND sources ${os_sources})
endforeach()

add_library(core OBJECT ${sources} ${GENERATED_SOURCES})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC jansson md deflate yaml ${OS_LIBRARIES})

add_executable(sandgauge src/main.c)
target_link_libraries(sandgauge PRIVATE core)

include(cmake/install.cmake)
if(SANDGAUGE_TESTS)
  add_subdirectory(tests)
endif()
