# Each file in unit/ is a test program, and each in launchers/ a small sandbox for the lab.
if(MINGW)
  add_compile_options(-Wno-float-conversion) # its own isnan() sets that off
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  file(STRINGS ${source} posix_oracle REGEX "#include <(fnmatch|regex|wordexp)\\.h>")
  file(STRINGS ${source} linux_part REGEX "#include \"os/linux/")
  # One compares us with a function that Windows lacks; the other tests what only Linux has.
  if((WIN32 AND posix_oracle) OR (linux_part AND NOT CMAKE_SYSTEM_NAME STREQUAL Linux))
    continue()
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE core cmocka)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit LINKS_SHARED ON)
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT SANDGAUGE_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  file(GLOB launchers CONFIGURE_DEPENDS launchers/*.c)
  foreach(source IN LISTS launchers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY launchers)
  endforeach()
endif()

# For tests/dist/run, and for a machine of that system.
if(CMAKE_CROSSCOMPILING)
  add_executable(system_layer dist/system_layer.c)
  target_include_directories(system_layer PRIVATE unit)
  target_link_libraries(system_layer PRIVATE core cmocka)
  if(WIN32)
    add_executable(hold_pipe dist/hold_pipe.c)
    target_link_libraries(hold_pipe PRIVATE ssp)
  endif()
endif()

# Each in drivers/ lets a test in Python call a part of the program.
if(NOT CMAKE_CROSSCOMPILING)
  file(GLOB drivers CONFIGURE_DEPENDS drivers/*.c)
  foreach(source IN LISTS drivers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE core)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY drivers)
  endforeach()
endif()
