#include "bandit/encoding.hpp"
#include "bandit/policies.hpp"
#include "core/error.hpp"
#include "core/logistic.hpp"
#include "data/streams/order.hpp"
#include "nn/head.hpp"

namespace beliefbench::bandit {

RunResult batch_train(const Options& options, const data::Stream& stream, const Rng& rng,
                      const RunContext& context) {
  const data::Examples& examples = stream.online;
  nn::Model model(make_encoder(examples.inputs, options), rng.fork("weights"), context.threads);
  const auto classes = static_cast<std::size_t>(stream.classes);
  nn::Head head(model.encoder().features(), classes, rng.fork("head"));

  const TrainingPlan plan(options);
  std::vector<std::uint32_t> rows(std::min(plan.batch_size, examples.size()));
  const auto cross_entropy = [&](std::size_t k, std::span<float> scores) {
    softmax(scores);
    scores[static_cast<std::size_t>(examples.labels[rows[k]])] -= 1;
  };
  const std::size_t steps = options.count("epochs") * examples.size() / rows.size();
  Deck deck(0, examples.size(), rng.fork("order"));
  nn::Head::Optimisers optimisers;
  for (std::size_t step = 0; step < steps; ++step) {
    for (std::uint32_t& row : rows) row = deck.deal();
    head.train(model, {examples.inputs, rows}, cross_entropy, plan.rate_at(step, steps),
               rng.fork(step), optimisers);
    if (context.progress) context.progress(static_cast<double>(step) / static_cast<double>(steps));
  }

  const auto classify = [&](const data::Inputs& inputs) {
    Matrix features(data::size_of(inputs), model.encoder().features());
    Matrix scores(features.rows(), classes);
    model.encode({inputs, data::row_range(0, features.rows())}, features.view());
    head.score(features.view(), scores.view());
    if (!std::ranges::all_of(scores.flat(), [](float score) { return std::isfinite(score); }))
      throw Diverged("a test score is not finite");
    std::vector<int> answers(scores.rows());
    for (std::size_t r = 0; r < answers.size(); ++r) answers[r] = index_of_max(scores.row(r));
    return answers;
  };
  RunResult result;
  result.rounds = examples.size();
  add_test_accuracy(stream, classify, result);
  return result;
}

}  // namespace beliefbench::bandit
