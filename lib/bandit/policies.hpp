// The built-in players, for the catalog.
#pragma once

#include "bandit/policy.hpp"
#include "bandit/retrainer.hpp"
#include "core/run.hpp"

namespace beliefbench::bandit {

std::unique_ptr<Policy> make_neural_policy(const Game& game, const Options& options, const Rng& rng,
                                           int threads, RetrainerFactory& make_retrainer);
// LinUCB (Li et al. 2010) or linear Thompson sampling: the last layer on the inputs themselves.
std::unique_ptr<Policy> make_linear_policy(const Game& game, const Options& options, const Rng& rng,
                                           int threads);
std::unique_ptr<Policy> make_uniform_policy(const Game& game, const Options& options,
                                            const Rng& rng, int threads);

// Softmax training on the shuffled stream with all its labels: what full feedback would reach.
RunResult batch_train(const Options& options, const data::Stream& stream, const Rng& rng,
                      const RunContext& context);

// Adds test_accuracy for each test set.
void add_test_accuracy(const data::Stream& stream,
                       const std::function<std::vector<int>(const data::Inputs&)>& classify,
                       RunResult& result);

}  // namespace beliefbench::bandit
