# Writes OUTPUT, a C table of the names and texts of FILES. What every run reads stays plain; the
# other languages and the report page are deflated, to keep the binary small.
set(rooms "")
set(rows "")
foreach(name IN LISTS FILES)
  file(READ ${name} bytes HEX)
  set(room "")
  if(bytes AND name MATCHES "^(site|locale)/" AND NOT name MATCHES "^locale/en\\.")
    file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.gz PATHS ${name} FORMAT raw COMPRESSION GZip
         COMPRESSION_LEVEL 9)
    file(READ ${OUTPUT}.gz bytes HEX)
    if(NOT bytes MATCHES "^1f8b0800")
      message(FATAL_ERROR "CMake's gzip heading for ${name} has fields that this doesn't skip.")
    endif()
    string(SUBSTRING ${bytes} 20 -1 bytes) # the heading, which holds the time
    file(SIZE ${name} size)
    string(MAKE_C_IDENTIFIER ${name} room)
    string(APPEND rooms "static char ${room}[${size} + 1];\n")
  endif()
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "{\"${name}\", \"${bytes}\", ${room}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n${rooms}"
                     "const EmbeddedFile embedded_files[] = {\n${rows}{0}};\n")
