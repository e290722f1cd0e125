#pragma once

#include "core/options.hpp"
#include "nn/model.hpp"

namespace beliefbench::bandit {

std::unique_ptr<nn::Encoder> make_encoder(const data::Inputs& inputs, const Options& options);
// Each row's features, followed by a constant 1.
void encode_with_constant(nn::Model& model, nn::Batch batch, Matrix& out);

}  // namespace beliefbench::bandit
