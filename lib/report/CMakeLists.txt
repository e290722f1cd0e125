beliefbench_layer(report
  SOURCES model/experiment.cpp model/json.cpp model/merge.cpp model/metrics.cpp model/report.cpp
          model/storage.cpp
          analysis/compare.cpp analysis/contest.cpp analysis/statistics.cpp analysis/thresholds.cpp
          render/cells.cpp render/escape.cpp render/exports.cpp analysis/figures.cpp
          render/gnuplot.cpp render/page.cpp render/plots.cpp render/table.cpp render/views.cpp
  USES core)
target_link_libraries(beliefbench_report PRIVATE nlohmann_json::nlohmann_json)
# Nothing here is hot, and the JSON templates take much longer to compile at -O2.
target_compile_options(beliefbench_report PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(beliefbench_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)
