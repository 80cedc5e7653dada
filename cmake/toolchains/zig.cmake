# Static musl and macOS builds for ZIG_TARGET, with the program ZIG or the `zig` in PATH.
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_TOOL unused) # CMake insists on one, for shared libraries
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

find_program(ZIG zig REQUIRED)
set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET} -O2 -s)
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
