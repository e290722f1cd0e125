beliefbench_layer(report
  SOURCES cells.cpp compare.cpp contest.cpp escape.cpp experiment.cpp exports.cpp figures.cpp
          gnuplot.cpp json.cpp merge.cpp metrics.cpp page.cpp plots.cpp report.cpp statistics.cpp
          storage.cpp table.cpp thresholds.cpp views.cpp
  USES core)
target_link_libraries(beliefbench_report PRIVATE nlohmann_json::nlohmann_json)
# Nothing here is hot, and the JSON templates take much longer to compile at -O2.
target_compile_options(beliefbench_report PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(beliefbench_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
