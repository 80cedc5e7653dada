# Warnings, hardening, and what each system is built from.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers -Wformat -Wformat-security
                    -fstack-protector-strong -ffunction-sections -fdata-sections
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(SANDGAUGE_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CROSSCOMPILING) # a release, where size counts
  add_compile_options(-Oz)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(OS_FOLDERS posix linux)
  set(OS_LIBRARIES resolv)
  add_compile_definitions(_GNU_SOURCE)
  set(static_link "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:LINKS_SHARED>>>:-static-pie>")
  if(ZIG_TARGET) # zig links its musl statically
    set(static_link -pie)
    add_compile_options(-fno-asynchronous-unwind-tables -fno-unwind-tables -flto)
    add_link_options(-flto)
  endif()
  set(hardened_link -Wl,--gc-sections,-z,relro,-z,now,-z,noexecstack ${static_link})
  if(CMAKE_C_COMPILER_ID STREQUAL GNU OR CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_compile_options(-fstack-clash-protection)
  endif()
elseif(APPLE)
  set(OS_FOLDERS posix darwin)
  add_compile_definitions(_DARWIN_C_SOURCE)
  add_compile_options(-fvisibility=hidden) # or it lists every function for export
  set(hardened_link -Wl,-dead_strip)
elseif(MINGW)
  set(OS_FOLDERS windows)
  set(OS_LIBRARIES ws2_32 iphlpapi dnsapi userenv ntdll ssp)
  add_compile_definitions(_WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1)
  add_compile_options(-fno-data-sections) # with which it stores every zero of a static table
  # Its linker drops no unused function and merges no strings, so the compiler must: 115 KB.
  add_compile_options(-flto)
  add_link_options(-flto=auto)
  # As much stack as Linux gives, for the deepest JSON that we read.
  set(hardened_link -static -Wl,--gc-sections,--no-insert-timestamp,--stack,8388608
                    -Wl,--dynamicbase,--high-entropy-va,--nxcompat)
else()
  message(FATAL_ERROR "sandgauge builds for Linux, for macOS, and for Windows with mingw-w64.")
endif()

if(SANDGAUGE_SANITIZE)
  add_compile_definitions(SANDGAUGE_SANITIZE)
  # The fuzzer is made of the same objects. Optimizing them costs more time than the tests regain.
  add_compile_options(-O0 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-no-pie -fsanitize=address,undefined)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
else()
  add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
  add_link_options(${hardened_link})
endif()
