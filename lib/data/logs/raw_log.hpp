// A log as its files hold it: in order and unscaled.
#pragma once

#include "data/formats/mapping.hpp"

namespace beliefbench::data {

struct RawRounds {
  // A label is one of the mapping's classes; in cb_adf, a place among the round's listed actions.
  RawRows contexts;
  // The actions that the rounds list, if they do: round i has those from starts[i] to
  // starts[i + 1]. In cb_adf a row has an action's features; in cb, a 1 at its class.
  RawRows listed;
  std::vector<std::size_t> starts = {0};
  std::vector<double> rewards;
  std::vector<double> propensities;

  [[nodiscard]] std::size_t size() const { return rewards.size(); }
  // Completes a round whose context and listed actions have been appended.
  void end_round(double reward, double propensity) {
    listed.labels.resize(listed.features.size());
    starts.push_back(listed.size());
    rewards.push_back(reward);
    propensities.push_back(propensity);
  }
  // For a Spool.
  void arrays(const auto& visit) {
    for (RawRows* rows : {&contexts, &listed}) {
      visit(rows->features.offsets);
      visit(rows->features.indices);
      visit(rows->features.values);
      visit(rows->labels);
    }
    visit(starts);
    visit(rewards);
    visit(propensities);
  }
};

// What reading has learnt beside the rounds.
struct LogEncoding {
  Mapping contexts;           // Its classes are the actions, except in cb_adf.
  Mapping actions;            // The features of actions.
  RawRows items;              // From --action-features: a row for each class of `contexts`.
  bool action_lines = false;  // Whether it is cb_adf.
  bool has_propensities = true;
  std::vector<FeatureRange> prescaled;  // Of the contexts.
};

class RoundSource {
 public:
  RoundSource() = default;
  RoundSource(const RoundSource&) = delete;
  RoundSource& operator=(const RoundSource&) = delete;
  virtual ~RoundSource() = default;

  // Appends one round. False at the end of the file. Throws InputError, which names the line.
  virtual bool read(RawRounds& rounds) = 0;
  // Goes on with another file of the same form.
  virtual void continue_with(const std::string& path) = 0;
  // Adds the notes on what was read.
  virtual void finish() = 0;
};

constexpr bool is_probability(double value) { return value > 0 && value <= 1; }

}  // namespace beliefbench::data
