beliefbench_layer(bandit
  SOURCES adaptive.cpp batch_train.cpp catalog.cpp encoding.cpp expected_likelihood.cpp explorer.cpp
          last_layer.cpp marginalize.cpp neural_policy.cpp objectives.cpp retrainer.cpp run.cpp
          sample_all.cpp settings.cpp simple_policies.cpp
  USES core kernels data nn)
target_link_libraries(beliefbench_bandit PRIVATE Eigen3::Eigen)
set_target_properties(beliefbench_bandit PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
