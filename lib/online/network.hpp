#pragma once

#include <beliefbench/learner.hpp>
#include <memory>
#include <vector>

#include "kernels/activations.hpp"
#include "nn/biased_row.hpp"
#include "online/layers.hpp"
#include "online/settings.hpp"

namespace beliefbench::online {

// A feed-forward network that learns from one example at a time. A unit that is 0, whether by
// ReLU or by dropout, is left out of the next layer's input: it has no effect and no gradient.
class Network final : public Learner {
 public:
  Network(const Options& options, int classes, const Rng& rng, LayersFactory& make_layers);

  void widen(std::size_t features) override;
  void predict(Row x, std::span<float> probabilities) override;
  void learn(int label) override;
  void classify(Row x, std::span<float> probabilities) override;
  std::optional<double> mean_spread() override { return layers_->mean_spread(); }
  void classify_averaged(Row x, std::span<float> probabilities) override;

 private:
  struct Stage {
    std::size_t size = 0;
    nn::BiasedRow input;
    Floats output;  // Padded, like the two below.
    Floats descent;
    Floats variance;
  };

  std::span<float> cleared_output(std::size_t layer);
  // Activates a hidden layer's output and makes it the next layer's input.
  void pass_on(std::size_t layer, bool learning);
  void learning_forward();
  void backward(int label, float rate);
  void activate_last();
  void read_probabilities(std::span<float> probabilities) const;
  void belief_forward(std::size_t layer);

  std::vector<Stage> stages_;
  kernels::Activation activation_;
  bool per_output_;
  std::size_t updates_;
  float dropout_;
  RateSchedule schedule_;
  Rng rng_;
  std::unique_ptr<Layers> layers_;
  Floats scratch_;
  Floats first_mean_;
};

// Throws InputError where the network would not fit in memory.
void require_network_memory(std::size_t features, const std::vector<std::size_t>& outputs);
// The hidden layers' sizes, then the number of classes.
std::vector<std::size_t> layer_outputs(const Options& options, int classes);

}  // namespace beliefbench::online
