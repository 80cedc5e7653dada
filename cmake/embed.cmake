# Writes OUTPUT, a C table of the names of FILES and their texts, deflated.
set(rows "")
foreach(name IN LISTS FILES)
  file(SIZE ${name} size)
  file(ARCHIVE_CREATE OUTPUT ${OUTPUT}.gz PATHS ${name} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
  file(SIZE ${OUTPUT}.gz packed_size)
  # gzip puts 10 bytes before the stream, the time among them, and 8 after it.
  math(EXPR packed_size "${packed_size} - 18")
  file(READ ${OUTPUT}.gz bytes OFFSET 10 LIMIT ${packed_size} HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "{\"${name}\", \"${bytes}\", ${packed_size}, ${size}},\n")
endforeach()
file(REMOVE ${OUTPUT}.gz)
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"\n"
                     "const EmbeddedFile embedded_files[] = {\n${rows}{0}};\n")
