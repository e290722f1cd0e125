// Online learners on real streams: predict, score and learn, with the default options and the
// middle of the tuning range.
#include <fmt/core.h>

#include "online/run.hpp"
#include "online/scoring.hpp"
#include "support.hpp"

namespace beliefbench::micro {
namespace {

Options untuned(const online::Method& method) {
  Options options = with_defaults(method.spec.options, {}, Preset::none);
  options.values[method.tunable.option] = method.tunable.centre;
  return options;
}

// An iteration is one example. The learner starts afresh with each pass, as it would in a run.
void time_steps(benchmark::State& state, const online::Method& method, Options options,
                const data::Stream& stream) {
  const auto& rows = std::get<data::FeatureRows>(stream.online.inputs);
  if (method.spec.settle)
    method.spec.settle(options, {rows.features, stream.classes}, Preset::none);
  std::unique_ptr<Learner> learner;
  std::vector<float> probabilities(static_cast<std::size_t>(stream.classes));
  online::Tally tally;
  std::size_t row = rows.size();
  for ([[maybe_unused]] auto iteration : state) {
    if (row == rows.size()) {
      state.PauseTiming();
      learner = method.make(options, stream.classes, Rng(0));
      learner->widen(rows.features);
      row = 0;
      state.ResumeTiming();
    }
    learner->predict(rows.row(row), probabilities);
    tally.add(probabilities, stream.online.labels[row]);
    learner->learn(stream.online.labels[row++]);
  }
  count_examples(state, 1);
  state.counters["online_error"] = tally.error();
}

void add_method(const std::string& prefix, const online::Method& method, const std::string& dataset,
                data::StreamOptions stream_options, const std::string& input) {
  const Options options = untuned(method);
  std::vector<std::pair<std::string, Options>> variants{{method.spec.name, options}};
  for (const OptionSpec& spec : method.spec.options) {
    if (spec.name != "flow") continue;
    for (const std::string& flow : std::span(spec.words).subspan(1)) {
      variants.emplace_back(method.spec.name + "-" + flow, options).second.values["flow"] = flow;
    }
  }
  for (const auto& variant : variants) {
    add(fmt::format("step/{}/{}/{}", prefix, variant.first, input), [=](benchmark::State& state) {
      if (const data::Stream* stream = stream_of(state, dataset, stream_options))
        time_steps(state, method, variant.second, *stream);
    });
  }
}

}  // namespace

void add_learner_cases() {
  for (const online::Method& method : online::linear_methods())
    add_method("linear", method, "covtype", {}, "covtype");
  data::StreamOptions images;
  images.consumer = data::Consumer::network;
  images.limit = 10'000;
  for (const auto& [dataset, input] : {std::pair{"mnist", "mnist"}, {"mnist-random", "dense"}}) {
    for (const online::Method& method : online::network_methods()) {
      add_method("mlp", method, dataset, images, input);
    }
  }
}

}  // namespace beliefbench::micro
