#pragma once

#include <memory>

#include "policies/policy.hpp"

namespace beliefbench::policies {

// The base of a policy that changes a few calls to another one.
class ForwardingPolicy : public Policy {
 public:
  explicit ForwardingPolicy(std::unique_ptr<Policy> inner) : inner_(std::move(inner)) {}

  void look_ahead(const data::Inputs* inputs) override { inner_->look_ahead(inputs); }
  int choose(const Context& context) override { return inner_->choose(context); }
  void learn(const Context& context, const Feedback& feedback) override {
    inner_->learn(context, feedback);
  }
  int best(const Context& context) override { return inner_->best(context); }
  void probabilities(const Context& context, std::span<double> out) override {
    inner_->probabilities(context, out);
  }
  int choose_with_probabilities(const Context& context, std::span<double> out) override {
    return inner_->choose_with_probabilities(context, out);
  }
  void count_round() override { inner_->count_round(); }
  void best_probabilities(const Context& context, std::span<double> out) override {
    inner_->best_probabilities(context, out);
  }
  [[nodiscard]] std::string warning() const override { return inner_->warning(); }
  void transfer(Archive& archive) override { inner_->transfer(archive); }

 private:
  std::unique_ptr<Policy> inner_;
};

}  // namespace beliefbench::policies
