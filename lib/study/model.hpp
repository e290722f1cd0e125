// A saved model, ready to predict and to learn.
#pragma once

#include <memory>
#include <string>

#include "core/machine.hpp"
#include "data/streams/label_noise.hpp"
#include "study/model_file.hpp"

namespace beliefbench::study {

class Model {
 public:
  // A state without an archive gives a model that has learnt nothing. Throws InputError if the
  // state does not fit the method, or if the method needs more than `memory` bytes.
  explicit Model(SavedModel saved, double memory = memory_limit());

  // Its state's archive is empty, since the classifier or the policy holds that now.
  [[nodiscard]] const SavedModel& saved() const { return saved_; }
  [[nodiscard]] const data::Featurizer& featurizer() const { return saved_.featurizer; }
  // One of the two is null.
  [[nodiscard]] learners::Classifier* classifier() const { return classifier_.get(); }
  [[nodiscard]] policies::Policy* policy() const { return policy_.get(); }
  [[nodiscard]] bool is_pool() const { return saved_.state.options.is("task", "pool"); }

  // A classifier's round for each row, as a run plays it. Throws Diverged.
  void learn(const data::FeatureRows& rows, std::span<const std::int64_t> labels);
  // One round of a policy.
  void learn(const policies::Context& context, const policies::Feedback& feedback);

  // Its file.
  [[nodiscard]] std::string bytes();

 private:
  void restore();

  SavedModel saved_;
  std::unique_ptr<learners::Classifier> classifier_;
  std::unique_ptr<policies::Policy> policy_;
  data::LabelNoise noise_;
  std::vector<float> probabilities_;
  std::vector<learners::Example> examples_;
};

// Throws InputError.
Model load_model(const std::filesystem::path& path);

}  // namespace beliefbench::study
