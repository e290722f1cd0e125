find_package(ZLIB REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_library(LIBCSV csv REQUIRED)

# The manifests and the two small data sets, so that the executables work from any folder.
file(GLOB dataset_files CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/datasets/*.json ${PROJECT_SOURCE_DIR}/datasets/*.gz)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${dataset_files}" -DOUTPUT=${embedded}
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedDatasets.cmake
  DEPENDS ${dataset_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedDatasets.cmake VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

beliefbench_layer(data USES core kernels SOURCES
  input/digest.cpp input/encoding.cpp input/input.cpp input/lines.cpp input/unpack.cpp
  formats/arff.cpp formats/categories.cpp formats/columns.cpp formats/detect.cpp
  formats/heading.cpp formats/idx.cpp formats/libsvm.cpp formats/numbers.cpp formats/parser.cpp
  formats/pgm.cpp formats/records.cpp formats/roles.cpp formats/table.cpp formats/vectors.cpp
  formats/vw.cpp formats/words.cpp
  named/backgrounds.cpp named/catalog.cpp named/quora_msr.cpp named/recipes.cpp named/rewards.cpp
  named/store.cpp ${embedded}
  blocks.cpp export.cpp load.cpp order.cpp pair_dataset.cpp reader.cpp scaling_apply.cpp
  row_reader.cpp scaling_fit.cpp shift.cpp table_dataset.cpp)
target_link_libraries(beliefbench_data PRIVATE
  ZLIB::ZLIB LibArchive::LibArchive OpenSSL::Crypto ${LIBCSV} nlohmann_json::nlohmann_json)
target_compile_options(beliefbench_data PRIVATE -fopenmp-simd)
# Many small files that share their headers: together they compile three times faster.
set_target_properties(beliefbench_data PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
