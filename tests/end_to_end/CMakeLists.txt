# Another Python, such as pyenv's, may come first on the path and lack the system's packages.
foreach(python IN ITEMS python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import pytest, jsonschema"
                  RESULT_VARIABLE lacking OUTPUT_QUIET ERROR_QUIET)
  set(test_python ${python})
  if(NOT lacking)
    break()
  endif()
endforeach()

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE "test_" "end_to_end." name ${name})
  add_test(NAME ${name} COMMAND ${test_python} -B -m pytest -q -rs -p no:cacheprovider ${file})
  # Tests run side by side, so idle threads must sleep rather than spin.
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "BELIEFBENCH_BUILD=${PROJECT_BINARY_DIR};OMP_WAIT_POLICY=passive")
endforeach()
