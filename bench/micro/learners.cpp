// Online learners on real streams: predict, score and learn, with the default options and the
// middle of the tuning range.
#include <fmt/format.h>

#include "online/run.hpp"

#include "support.hpp"

namespace beliefbench::micro {
namespace {

Options untuned(const online::Method& method) {
  Options options = with_defaults(method.spec.options, {}, Preset::none);
  options.values[method.tunable.option] = method.tunable.centre;
  return options;
}

// An iteration is a whole run, without its test rows.
void time_steps(benchmark::State& state, const online::Method& method, Options options,
                const data::Stream& stream) {
  const StreamShape shape{std::get<data::FeatureRows>(stream.online.inputs).features,
                          stream.classes};
  if (method.spec.settle) method.spec.settle(options, shape, Preset::none);
  for ([[maybe_unused]] auto iteration : state) {
    online::Run run(method, options, stream.classes, 0);
    run.consume(stream.online);
    state.counters["online_error"] = run.finish({}).metrics.at("online_error");
  }
  count_examples(state, stream.online.size());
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
