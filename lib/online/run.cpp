#include "online/run.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "online/label_noise.hpp"
#include "online/scoring.hpp"
#include "online/tuning.hpp"

namespace beliefbench::online {

struct Run::State {
  LabelNoise noise;
  const Method& method;
  Options options;
  int classes;
  std::uint64_t seed;
  std::vector<float> probabilities;
  std::unique_ptr<Learner> learner = {};
  std::size_t features = 0;
  Tally tally = {};
  std::size_t next_point = 1;
  RunResult result = {};

  void start(const data::Examples& first_block) {
    const std::string& tunable = method.tunable.option;
    if (options.is(tunable, "auto")) {
      result.chosen.values[tunable] = tune(method, options, first_block, classes, seed);
      options.values[tunable] = result.chosen.at(tunable);
    }
    learner = method.make(options, classes, Rng(seed).fork(method.spec.name));
    features = std::get<data::FeatureRows>(first_block.inputs).features;
    learner->widen(features);
  }

  const data::FeatureRows& admit(const data::Examples& examples) {
    const auto& rows = std::get<data::FeatureRows>(examples.inputs);
    if (rows.features > features) {
      features = rows.features;
      learner->widen(features);
    }
    return rows;
  }

  // The stream's length may be unknown, so the points are spaced evenly in log(round).
  void add_point() {
    result.curve["round"].push_back(static_cast<double>(tally.count()));
    result.curve["online_error"].push_back(tally.error());
    if (const std::optional<double> spread = learner->mean_spread()) {
      if (!std::isfinite(*spread))
        throw Diverged(fmt::format("the belief's spread is not finite in round {}", tally.count()));
      result.curve["mean_spread"].push_back(*spread);
    }
    next_point = tally.count() + std::max<std::size_t>(10, tally.count() / 12);
  }

  void test(const data::TestSet& set, bool averaged) {
    const data::FeatureRows& rows = admit(set.examples);
    Tally scores;
    Calibration calibration;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (averaged) {
        learner->classify_averaged(rows.row(i), probabilities);
      } else {
        learner->classify(rows.row(i), probabilities);
      }
      const int label = set.examples.labels[i];
      const int answer = scores.add(probabilities, label);
      calibration.add(probabilities[static_cast<std::size_t>(answer)], answer == label);
    }
    const std::string suffix = (averaged ? "_averaged" : "") + set.metric_suffix();
    result.metrics["test_error" + suffix] = scores.error();
    result.metrics["test_log_loss" + suffix] = scores.log_loss();
    result.metrics["test_calibration_error" + suffix] = calibration.error();
    if (!averaged) result.calibration = calibration.filled_bins();
  }
};

Run::Run(const Method& method, Options options, int classes, std::uint64_t seed)
    : state_(new State{LabelNoise(options, classes, seed), method, std::move(options), classes,
                       seed, std::vector<float>(static_cast<std::size_t>(classes))}) {}

Run::~Run() = default;

void Run::consume(const data::Examples& block, const RunContext& context) {
  State& state = *state_;
  if (!state.learner) state.start(block);
  const data::FeatureRows& rows = state.admit(block);
  // Rows are looked up ahead: passing one on just after it was put together stalls the processor
  // for a fifth of a linear learner's round.
  std::array<Row, 256> ahead;
  for (std::size_t first = 0; first < block.size(); first += ahead.size()) {
    const std::size_t count = std::min(ahead.size(), block.size() - first);
    for (std::size_t k = 0; k < count; ++k) ahead[k] = rows.row(first + k);
    for (std::size_t k = 0; k < count; ++k) {
      const int label = block.labels[first + k];
      state.learner->predict(ahead[k], state.probabilities);
      // The next round waits for the step and not for the score, so the step goes first.
      state.learner->learn(state.noise.next(label));
      state.tally.add(state.probabilities, label);
      if (state.tally.count() == state.next_point) state.add_point();
    }
    if (context.progress)
      context.progress(static_cast<double>(first) / static_cast<double>(block.size()));
  }
}

RunResult Run::finish(std::span<const data::TestSet> tests) {
  State& state = *state_;
  RunResult& result = state.result;
  result.rounds = state.tally.count();
  if (result.rounds == 0) refuse("the stream has no online rows");
  if (result.curve["round"].back() != static_cast<double>(result.rounds)) state.add_point();
  result.metrics["online_error"] = state.tally.error();
  result.metrics["online_log_loss"] = state.tally.log_loss();
  for (const data::TestSet& set : tests) {
    if (set.examples.size() == 0) continue;
    state.test(set, false);
    if (result.curve.contains("mean_spread")) state.test(set, true);
  }
  return std::move(result);
}

RunResult run(const Method& method, const Options& options, const data::Stream& stream,
              std::uint64_t seed, const RunContext& context) {
  Run whole(method, options, stream.classes, seed);
  whole.consume(stream.online, context);
  return whole.finish(stream.tests);
}

}  // namespace beliefbench::online
