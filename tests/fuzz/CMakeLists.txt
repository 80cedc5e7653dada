# The fuzzer is a project of its own, since all of it must be built by Clang with coverage.
cmake_minimum_required(VERSION 3.20)
project(sandgauge_fuzz C)

set(SANDGAUGE_SANITIZE ON CACHE BOOL "")
add_compile_options(-fsanitize=fuzzer-no-link)
add_subdirectory(../.. sandgauge EXCLUDE_FROM_ALL)

add_executable(fuzz parsers.c)
target_compile_options(fuzz PRIVATE -g -fsanitize=address,undefined)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz PRIVATE core)
