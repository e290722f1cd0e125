# cmake --install: the executables, and the package that find_package(beliefbench) reads.
include(CMakePackageConfigHelpers)

install(TARGETS beliefflow-lr beliefflow-mlp bll-bandit beliefbench)
if(TARGET beliefbench-mpi)
  install(TARGETS beliefbench-mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/beliefbench)
install(TARGETS beliefbench_api EXPORT beliefbench)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT beliefbench NAMESPACE beliefbench:: FILE beliefbenchConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(beliefbenchConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/beliefbenchConfigVersion.cmake DESTINATION ${package_folder})
