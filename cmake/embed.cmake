# Writes OUTPUT, a C table of the names and texts of FILES.
set(rows "")
foreach(name IN LISTS FILES)
  file(READ ${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "{\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n"
                     "const EmbeddedFile embedded_files[] = {\n${rows}{0}};\n")
