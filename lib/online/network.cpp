#include "online/network.hpp"

#include <algorithm>

#include "core/logistic.hpp"
#include "core/memory.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::online {

using kernels::Activation;

std::vector<std::size_t> layer_outputs(const Options& options, int classes) {
  std::vector<std::size_t> outputs = options.layers("hidden");
  outputs.push_back(static_cast<std::size_t>(classes));
  return outputs;
}

void require_network_memory(std::size_t features, const std::vector<std::size_t>& outputs) {
  double weights = 0;
  for (const std::size_t size : outputs) {
    weights += static_cast<double>(features + 1) * static_cast<double>(whole_lines(size));
    features = size;
  }
  // A belief has a mean, a spread and a draw for each weight.
  require_memory(3 * sizeof(float) * weights, "this network", "use a smaller --hidden");
}

Network::Network(const Options& options, int classes, const Rng& rng, LayersFactory& make_layers)
    : activation_(options.is("activation", "relu") ? Activation::relu : Activation::sigmoid),
      per_output_(options.is("loss", "per-output")),
      updates_(options.count("updates")),
      dropout_(options.has("dropout") ? options.single("dropout") : 0),
      schedule_(options),
      rng_(rng.fork("units")),
      layers_(make_layers(layer_outputs(options, classes), options, rng)) {
  for (const std::size_t size : layer_outputs(options, classes)) {
    const Floats zeros(whole_lines(size));
    stages_.push_back({size, {}, zeros, zeros, zeros});
  }
}

void Network::widen(std::size_t features) {
  require_network_memory(features, {stages_[0].size});
  layers_->widen(features + 1);
}

std::span<float> Network::cleared_output(std::size_t layer) {
  std::ranges::fill(stages_[layer].output, 0);
  return stages_[layer].output;
}

void Network::pass_on(std::size_t layer, bool learning) {
  const std::span<float> units = std::span(stages_[layer].output).first(stages_[layer].size);
  kernels::activate(activation_, units);
  // Srivastava et al. (2014): drop units while learning, and scale them down for the test.
  if (dropout_ > 0 && learning) {
    scratch_.resize(units.size());
    rng_.fill_uniform(scratch_);
    for (std::size_t j = 0; j < units.size(); ++j)
      units[j] *= static_cast<float>(scratch_[j] >= dropout_);
  } else if (dropout_ > 0) {
    kernels::scale(1 - dropout_, units, units);
  }
  stages_[layer + 1].input.assign_non_zeros(units);
}

void Network::activate_last() {
  const std::span<float> scores = std::span(stages_.back().output).first(stages_.back().size);
  if (per_output_) {
    kernels::activate(Activation::sigmoid, scores);
  } else {
    softmax(scores);
  }
}

void Network::read_probabilities(std::span<float> probabilities) const {
  const std::span<const float> outputs =
      std::span(stages_.back().output).first(probabilities.size());
  float sum = 0;
  for (const float output : outputs) sum += output;
  for (std::size_t c = 0; c < outputs.size(); ++c) probabilities[c] = outputs[c] / sum;
}

void Network::learning_forward() {
  for (std::size_t l = 0; l < stages_.size(); ++l) {
    layers_->forward(l, stages_[l].input.row(), cleared_output(l));
    if (l + 1 < stages_.size()) pass_on(l, true);
  }
  activate_last();
}

void Network::backward(int label, float rate) {
  Stage& last = stages_.back();
  // The per-output loss is the mean of the outputs' binary cross-entropies.
  const float share = per_output_ ? 1 / static_cast<float>(last.size) : 1;
  for (std::size_t c = 0; c < last.size; ++c) {
    last.descent[c] = share * ((static_cast<int>(c) == label ? 1.0F : 0.0F) - last.output[c]);
  }
  for (std::size_t l = stages_.size() - 1; l > 0; --l) {
    const Row x = stages_[l].input.row();
    scratch_.resize(x.values.size());
    layers_->backward(l, x, stages_[l].descent, rate, scratch_);
    kernels::activate_backward(activation_, x.values, scratch_);
    Floats& below = stages_[l - 1].descent;
    std::ranges::fill(below, 0);
    for (std::size_t k = 1; k < x.values.size(); ++k) below[x.indices[k] - 1] = scratch_[k];
  }
  layers_->backward(0, stages_[0].input.row(), stages_[0].descent, rate, {});
}

void Network::predict(Row x, std::span<float> probabilities) {
  stages_[0].input.assign(x);
  learning_forward();
  read_probabilities(probabilities);
}

void Network::learn(int label) {
  const float rate = schedule_.next();
  for (std::size_t update = 0; update < updates_; ++update) {
    if (update > 0) learning_forward();
    backward(label, rate);
  }
}

void Network::classify(Row x, std::span<float> probabilities) {
  stages_[0].input.assign(x);
  for (std::size_t l = 0; l < stages_.size(); ++l) {
    layers_->mean_forward(l, stages_[l].input.row(), cleared_output(l));
    if (l + 1 < stages_.size()) pass_on(l, false);
  }
  activate_last();
  read_probabilities(probabilities);
}

void Network::belief_forward(std::size_t layer) {
  Stage& stage = stages_[layer];
  layers_->mean_forward(layer, stage.input.row(), cleared_output(layer));
  std::ranges::fill(stage.variance, 0);
  layers_->variance_forward(layer, stage.input.row(), stage.variance);
}

// Given its input, a layer's outputs are independent Gaussians. Drawing those is the same as
// drawing the weights, and far cheaper; the first layer's moments serve every draw.
void Network::classify_averaged(Row x, std::span<float> probabilities) {
  constexpr int draws = 16;
  stages_[0].input.assign(x);
  belief_forward(0);
  first_mean_ = stages_[0].output;
  std::ranges::fill(probabilities, 0);
  for (int draw = 0; draw < draws; ++draw) {
    stages_[0].output = first_mean_;
    for (std::size_t l = 0; l < stages_.size(); ++l) {
      Stage& stage = stages_[l];
      if (l > 0) belief_forward(l);
      scratch_.resize(stage.size);
      rng_.fill_normal(scratch_);
      for (std::size_t j = 0; j < stage.size; ++j)
        stage.output[j] += std::sqrt(stage.variance[j]) * scratch_[j];
      if (l + 1 < stages_.size()) pass_on(l, false);
    }
    activate_last();
    scratch_.resize(probabilities.size());
    read_probabilities(scratch_);
    kernels::add_scaled(1.0F / draws, scratch_, probabilities);
  }
}

}  // namespace beliefbench::online
