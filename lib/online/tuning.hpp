#pragma once

#include "data/examples.hpp"
#include "online/method.hpp"

namespace beliefbench::online {

// Chooses the method's one tunable option, with the same budget for every method: each of seven
// values, half a decade apart, learns the stream's first rows, and the best progressive score wins.
// It sees the labels that the learner will see, noise included, and never a test row.
double tune(const Method& method, Options options, const data::Examples& first_block, int classes,
            std::uint64_t seed);

}  // namespace beliefbench::online
