// Online learners on real streams: predict, score and learn, with the default options and the
// middle of the tuning range.
#include <fmt/format.h>

#include "evaluation/classifier_run.hpp"

#include "support.hpp"

namespace beliefbench::micro {
namespace {

Options untuned(const learners::Method& method) {
  Options options = with_defaults(method.spec.options, {}, Preset::none);
  for (const learners::Tunable& tunable : method.tunables) {
    if (options.is(tunable.option, "auto")) options.values[tunable.option] = tunable.candidates[0];
  }
  return options;
}

// An iteration is a whole run, without its test rows.
void time_steps(benchmark::State& state, const learners::Method& method, Options options,
                const data::Stream& stream) {
  const StreamShape shape{std::get<data::FeatureRows>(stream.online.inputs).features,
                          stream.classes, stream.online.size()};
  if (method.spec.settle) method.spec.settle(options, shape, Preset::none);
  for ([[maybe_unused]] auto iteration : state) {
    RunContext context;
    evaluation::ClassifierRun run(method, options, shape, 0, context);
    run.consume(stream.online);
    state.counters["online_error"] = run.finish({}).metrics.at("online_error");
  }
  count_examples(state, stream.online.size());
}

void add_method(const std::string& prefix, const learners::Method& method,
                const std::string& dataset, data::StreamOptions stream_options,
                const std::string& input) {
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
  for (const learners::Method& method : learners::linear_methods())
    add_method("linear", method, "covtype", {}, "covtype");
  data::StreamOptions images;
  images.consumer = data::Consumer::network;
  images.limit = 10'000;
  for (const auto& [dataset, input] : {std::pair{"mnist", "mnist"}, {"mnist-random", "dense"}}) {
    for (const learners::Method& method : learners::network_methods()) {
      add_method("mlp", method, dataset, images, input);
    }
  }
}

}  // namespace beliefbench::micro
