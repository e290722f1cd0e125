find_package(cereal REQUIRED)
beliefbench_layer(core SOURCES atomic_file.cpp memory.cpp options.cpp text.cpp
  LINKS fmt::fmt cereal::cereal)
