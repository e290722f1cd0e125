#pragma once

#include <memory>

#include "bandit/history.hpp"
#include "bandit/last_layer.hpp"
#include "nn/model.hpp"

namespace beliefbench::bandit {

// What retraining works on. The policy owns it all.
struct Learning {
  const data::Inputs& inputs;
  nn::Model& model;
  const LastLayer& last_layer;
  const History& history;
};

// The offline phase, in which the methods differ.
class Retrainer {
 public:
  Retrainer() = default;
  Retrainer(const Retrainer&) = delete;
  Retrainer& operator=(const Retrainer&) = delete;
  virtual ~Retrainer() = default;

  // An online phase begins that will end in retrain(). The weights stay frozen until then.
  virtual void prepare(const Rng& /*rng*/) {}
  virtual void retrain(const Rng& rng) = 0;
  // Weights of its own that outlast a retraining, for checkpoints.
  virtual std::span<float> own_weights() { return {}; }
};

using RetrainerFactory = std::unique_ptr<Retrainer>(const Learning&, const Options&, const Rng&);
RetrainerFactory make_marginalize;  // Sample New where the options have no penalty.
RetrainerFactory make_sample_all;
RetrainerFactory make_adaptive;

// The steps of one retraining.
struct TrainingPlan {
  explicit TrainingPlan(const Options& options)
      : batch_size(options.count("batch-size")),
        rate(options.single("learning-rate")),
        anneal(options.flag("anneal")) {}

  [[nodiscard]] float rate_at(std::size_t step, std::size_t steps) const {
    return anneal ? rate * static_cast<float>(steps - step) / static_cast<float>(steps) : rate;
  }

  std::size_t batch_size;
  float rate;
  bool anneal;
};

// Deals the numbers [first, end) in random order, and shuffles again when they run out.
class Deck {
 public:
  Deck(std::size_t first, std::size_t end, const Rng& rng);
  std::uint32_t deal();

 private:
  std::vector<std::uint32_t> cards_;
  std::size_t dealt_ = 0;
  Rng rng_;
};

// Some pulls of the history.
struct Minibatch {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> arms;
  std::vector<float> rewards;

  void add(const History& history, Deck& deck, std::size_t count);
};

}  // namespace beliefbench::bandit
