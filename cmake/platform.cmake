# Warnings, hardening, and what each system is built from.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers -Wformat -Wformat-security
                    -fstack-protector-strong -ffunction-sections -fdata-sections
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(SANDGAUGE_WERROR)
  add_compile_options(-Werror)
endif()

set(OS_FOLDERS posix linux)
set(OS_LIBRARIES resolv)
add_compile_definitions(_GNU_SOURCE)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(SANDGAUGE_SANITIZE)
  add_compile_definitions(SANDGAUGE_SANITIZE)
  add_compile_options(-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
else()
  add_compile_options(-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-clash-protection)
  set(STATIC_LINK -static-pie)
  add_link_options(-Wl,--gc-sections,-z,relro,-z,now,-z,noexecstack
                   "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:LINKS_SHARED>>>:${STATIC_LINK}>")
endif()
