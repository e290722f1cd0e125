beliefbench_layer(evaluation
  SOURCES bandit_run.cpp classifier_run.cpp environment.cpp row_groups.cpp run_hooks.cpp
          scoring.cpp test_scores.cpp tuning.cpp
  USES core kernels math data learners policies)
set_target_properties(beliefbench_evaluation PROPERTIES UNITY_BUILD ON)
