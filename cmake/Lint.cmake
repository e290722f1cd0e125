# With BELIEFBENCH_LINT every target becomes one translation unit, for scripts/lint.
function(beliefbench_unite_targets folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  if(targets)
    set_target_properties(${targets} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 DISABLE_PRECOMPILE_HEADERS ON)
  endif()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(inner IN LISTS folders)
    beliefbench_unite_targets(${inner})
  endforeach()
endfunction()

option(BELIEFBENCH_LINT "Configure for clang-tidy, not for building" OFF)
if(BELIEFBENCH_LINT)
  # The kernels are then read once, not once for each instruction set.
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
  cmake_language(DEFER CALL beliefbench_unite_targets ${PROJECT_SOURCE_DIR})
endif()
