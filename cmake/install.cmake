# What `make install` puts in place, and the .deb that holds the same.
include(GNUInstallDirs)
set(SANDGAUGE_GENERATOR "$<TARGET_FILE:sandgauge>" CACHE STRING
    "A build of this version that runs here, to print the manual page and the completions")
set(SANDGAUGE_ZSH_FOLDER site-functions CACHE STRING "Debian's zsh wants vendor-completions")
set(SANDGAUGE_NOTICES "" CACHE FILEPATH "The licences of the libraries that are linked in")

install(TARGETS sandgauge)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md README.ko.md ${SANDGAUGE_NOTICES} DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL PATTERN schemas EXCLUDE)
install(DIRECTORY docs/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/sandgauge OPTIONAL)

function(install_generated kind folder name)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "execute_process(COMMAND \"${SANDGAUGE_GENERATOR}\" generate ${kind} --lang en
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()

# Outside PATH, so that they never hide the tools themselves.
function(install_alias name)
  set(folder ${CMAKE_INSTALL_LIBEXECDIR}/sandgauge)
  file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_LIBEXECDIR}/sandgauge
       ${CMAKE_INSTALL_FULL_BINDIR}/sandgauge)
  file(CREATE_LINK ${program} ${PROJECT_BINARY_DIR}/generated/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/generated/${name} DESTINATION ${folder})
endfunction()

if(UNIX)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  install_alias(sandbox-drift)
  install_alias(sandbox-probe)
  install_generated(man ${CMAKE_INSTALL_MANDIR}/man1 sandgauge.1)
  install_generated(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions sandgauge)
  install_generated(zsh ${CMAKE_INSTALL_DATADIR}/zsh/${SANDGAUGE_ZSH_FOLDER} _sandgauge)
  install_generated(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d sandgauge.fish)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The sandgauge project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION admin)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS bubblewrap)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "Finds out what a command can reach from inside an AI agent's sandbox,
and holds that against a policy and against the last measurement.")
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
  elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
  endif()
  include(CPack)
endif()
