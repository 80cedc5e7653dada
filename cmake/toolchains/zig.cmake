# Static musl and macOS builds for ZIG_TARGET, with the program ZIG or the `zig` in PATH.
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL unused) # CMake insists on one, for shared libraries
  string(REPLACE macos. apple-macosx triple ${ZIG_TARGET})
  set(headers any-macos-any)
else()
  set(CMAKE_SYSTEM_NAME Linux)
  set(triple ${ZIG_TARGET})
  string(REPLACE x86_64 x86 family ${CMAKE_SYSTEM_PROCESSOR})
  set(headers ${ZIG_TARGET} generic-musl ${family}-linux-any any-linux-any)
endif()

find_program(ZIG zig REQUIRED)
execute_process(COMMAND ${ZIG} env OUTPUT_VARIABLE zig_env COMMAND_ERROR_IS_FATAL ANY)
string(JSON zig_library GET ${zig_env} lib_dir)
list(TRANSFORM headers PREPEND -isystem${zig_library}/libc/include/)

# `zig cc` only starts this Clang with these headers, and takes longer over that than most of our
# files take to compile. So it is left with the linking.
set(CMAKE_C_COMPILER ${ZIG} clang --no-default-config --target=${triple} -nostdinc
                     -isystem${zig_library}/include ${headers})
set(CMAKE_C_LINK_EXECUTABLE "\"${ZIG}\" cc -target ${ZIG_TARGET} -O2 -s <CMAKE_C_LINK_FLAGS> \
<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
if(ZIG_TARGET MATCHES macos) # zig keeps every function's name there: 110 KB
  list(APPEND CMAKE_C_LINK_EXECUTABLE "llvm-strip <TARGET>")
endif()
set(CMAKE_C_CREATE_STATIC_LIBRARY "\"${ZIG}\" ar rcs <TARGET> <OBJECTS>")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF) # zig's linker lacks the option

# zig builds a C library, for a minute, for each new way of linking. So spare it CMake's trials.
set(CMAKE_C_COMPILER_ID_RUN ON)
set(CMAKE_C_COMPILER_FORCED ON)
set(CMAKE_C_COMPILER_ID Clang)
set(CMAKE_C_COMPILER_VERSION 18)
set(CMAKE_C_STANDARD_COMPUTED_DEFAULT 17)
set(CMAKE_C_EXTENSIONS_COMPUTED_DEFAULT ON)
set(CMAKE_SIZEOF_VOID_P 8)
set(CMAKE_SKIP_RPATH ON CACHE BOOL "Nothing here is a shared library")
