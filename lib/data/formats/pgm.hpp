// Grey photographs in binary PGM.
#pragma once

#include <vector>

#include "data/io/input.hpp"

namespace beliefbench::data {

struct Photograph {
  std::size_t width = 0;
  std::size_t height = 0;
  float gain = 1;  // Brings white to 255.
  std::vector<char> pixels;
};

// Refuses one that is smaller than `side` pixels a side.
Photograph read_photograph(Input input, std::size_t side);

}  // namespace beliefbench::data
