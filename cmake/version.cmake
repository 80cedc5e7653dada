# Writes OUTPUT, if it would change. `git archive` fills in the next line for a source release.
set(stamp "$Format:%h %cs$")
if(stamp MATCHES "Format")
  set(stamp "")
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/.git)
    execute_process(COMMAND git log -1 "--format=%h %cs" OUTPUT_VARIABLE stamp ERROR_QUIET)
  endif()
endif()
set(commit unknown)
set(date unknown)
if(stamp MATCHES "^(.......)[0-9a-f]* ([0-9-]+)")
  set(commit ${CMAKE_MATCH_1})
  set(date ${CMAKE_MATCH_2})
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "base/version.h"
const char program_version[] = "${VERSION}";
const char program_commit[] = "${commit}";
const char program_build_date[] = "${date}";
]])
