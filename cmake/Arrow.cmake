# The optional module for Parquet and Arrow IPC. Apache Arrow comes from the folder of a pyarrow
# wheel, where scripts/install-arrow puts one, or else from a CMake package of version 21 or later.
option(BELIEFBENCH_ARROW "Build the module for Parquet files if Apache Arrow is found" ON)
set(BELIEFBENCH_PYARROW ${PROJECT_BINARY_DIR}/arrow/pyarrow CACHE PATH "An unpacked pyarrow wheel")
if(NOT BELIEFBENCH_ARROW)
  return()
endif()

file(GLOB wheel_libraries ${BELIEFBENCH_PYARROW}/libparquet.so.* ${BELIEFBENCH_PYARROW}/libarrow.so.*)
if(NOT wheel_libraries)
  find_package(Parquet CONFIG QUIET)
  if(NOT Parquet_FOUND OR Parquet_VERSION VERSION_LESS 21)
    return()
  endif()
endif()

add_library(beliefbench-arrow MODULE ${PROJECT_SOURCE_DIR}/lib/data/formats/arrow_module.cpp)
target_include_directories(beliefbench-arrow PRIVATE ${PROJECT_SOURCE_DIR}/lib)
# Arrow does the work, and its headers take much longer to compile at -O2.
target_compile_options(beliefbench-arrow PRIVATE -O1)
# Installed only on request, so that the .deb and the tarball stay small.
install(TARGETS beliefbench-arrow LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
        COMPONENT arrow EXCLUDE_FROM_ALL)
if(wheel_libraries)
  target_include_directories(beliefbench-arrow SYSTEM PRIVATE ${BELIEFBENCH_PYARROW}/include)
  target_link_libraries(beliefbench-arrow PRIVATE ${wheel_libraries})
  set_target_properties(beliefbench-arrow PROPERTIES INSTALL_RPATH "$ORIGIN/beliefbench")
  install(FILES ${wheel_libraries} DESTINATION ${CMAKE_INSTALL_LIBDIR}/beliefbench
          COMPONENT arrow EXCLUDE_FROM_ALL)
else()
  target_link_libraries(beliefbench-arrow PRIVATE Parquet::parquet_shared)
  set_target_properties(beliefbench-arrow PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
