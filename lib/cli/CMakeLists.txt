find_package(CLI11 REQUIRED)

# `reproduce` works from any folder, so the experiment files are compiled in.
set(folder ${PROJECT_SOURCE_DIR}/bench/experiments)
file(GLOB experiments CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*/*.json)
set(entries "")
foreach(experiment IN LISTS experiments)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${experiment})
  file(READ ${folder}/${experiment} text)
  string(REGEX REPLACE "[.]json$" "" name ${experiment})
  string(APPEND entries "{\"${name}\", R\"json(${text})json\"},\n")
endforeach()
configure_file(experiments.cpp.in experiments.cpp @ONLY)

beliefbench_layer(cli
  SOURCES arguments.cpp attempt.cpp checkpoint.cpp child.cpp cluster.cpp command.cpp
          compare_command.cpp completion.cpp console.cpp conversation.cpp data_flags.cpp
          environment.cpp external.cpp grid.cpp ledger.cpp one_pass.cpp plan.cpp
          progress.cpp report_command.cpp reproduce_command.cpp runner.cpp scheduler.cpp study.cpp
          tool.cpp ${CMAKE_CURRENT_BINARY_DIR}/experiments.cpp
  USES core kernels data online bandit report)
target_link_libraries(beliefbench_cli PRIVATE CLI11::CLI11 OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
set_target_properties(beliefbench_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
# These change with every commit or experiment, or are slow to compile.
set_source_files_properties(command.cpp environment.cpp ${CMAKE_CURRENT_BINARY_DIR}/experiments.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Nothing here is hot, and CLI11 takes much longer to compile at -O2.
target_compile_options(beliefbench_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_custom_target(beliefbench_build_info
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/build_info.hpp
          -P ${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake
  BYPRODUCTS build_info.hpp COMMENT "Looking up the commit" VERBATIM)
add_dependencies(beliefbench_cli beliefbench_build_info)
target_include_directories(beliefbench_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

set(MPI_CXX_SKIP_MPICXX ON)
if(BELIEFBENCH_MPI)
  find_package(MPI COMPONENTS CXX)
endif()
if(BELIEFBENCH_MPI AND MPI_CXX_FOUND)
  add_library(beliefbench-mpi MODULE mpi_module.cpp)
  target_include_directories(beliefbench-mpi PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(beliefbench-mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(beliefbench_cli beliefbench-mpi)
endif()
