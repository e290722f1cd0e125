beliefbench_layer(online
  SOURCES deferred_updates.cpp diagonal_flow_layers.cpp flows.cpp lazy_noise.cpp linear.cpp
          linear_filter.cpp linear_flow.cpp linear_gradient.cpp majority.cpp network.cpp
          network_methods.cpp point_layers.cpp run.cpp scoring.cpp settings.cpp
          spherical_flow_layers.cpp tuning.cpp
  USES core kernels data nn)
target_link_libraries(beliefbench_online PRIVATE Eigen3::Eigen)
set_target_properties(beliefbench_online PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
