# beliefbench_layer(<name> SOURCES ... [USES <layer>...] [LINKS <library>...])
# One folder of lib/ as the target beliefbench_<name>. Configuring fails when the folder includes
# a layer that USES does not name, which keeps the layers one-way.
function(beliefbench_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  add_library(beliefbench_${name} STATIC ${arg_SOURCES})
  target_include_directories(beliefbench_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  list(TRANSFORM arg_USES PREPEND beliefbench_ OUTPUT_VARIABLE layers)
  target_link_libraries(beliefbench_${name} PUBLIC ${layers} ${arg_LINKS})

  file(GLOB_RECURSE files *.cpp *.hpp)
  # A folder with a CMake file of its own is another layer.
  file(GLOB inner_layers */CMakeLists.txt)
  foreach(inner IN LISTS inner_layers)
    get_filename_component(inner ${inner} DIRECTORY)
    file(GLOB_RECURSE inner_files ${inner}/*)
    list(REMOVE_ITEM files ${inner_files})
  endforeach()
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include \"[a-z]+/")
    foreach(include IN LISTS includes)
      string(REGEX REPLACE "^#include \"([a-z]+)/.*" "\\1" layer "${include}")
      if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/lib/${layer} AND NOT layer STREQUAL name
         AND NOT layer IN_LIST arg_USES)
        message(FATAL_ERROR "${file} includes the layer '${layer}', which '${name}' may not use")
      endif()
    endforeach()
  endforeach()
endfunction()
