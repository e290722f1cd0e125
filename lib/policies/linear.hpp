#pragma once

#include "math/covariance_choice.hpp"
#include "policies/options.hpp"
#include "policies/reward_model.hpp"

namespace beliefbench::policies {

// The last layer on the inputs themselves.
std::unique_ptr<RewardModel> make_linear_model(const Task& task, const Options& options);

math::BeliefShape linear_shape(const Options& options, const StreamShape& shape);
PolicyOption linear_covariance_option();

}  // namespace beliefbench::policies
