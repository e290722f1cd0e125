# cmake -DFILES=<list> -DOUTPUT=<source> -P EmbedDatasets.cmake
# Writes the definition of beliefbench::data::embedded_files().
set(entries "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name "${CMAKE_CURRENT_LIST_DIR}/../datasets" "${file}")
  file(SIZE "${file}" size)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "// Generated from datasets/.
#include \"data/catalog/catalog.hpp\"

// NOLINTBEGIN
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
std::span<const beliefbench::data::EmbeddedFile> beliefbench::data::embedded_files() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
// NOLINTEND
")
