// The catalog of beliefflow-mlp.
#include "online/method.hpp"
#include "online/network.hpp"

namespace beliefbench::online {
namespace {

Method network_method(std::string name, std::string summary, bool by_default,
                      const std::vector<OptionSpec>& own) {
  using enum OptionSpec::Kind;
  std::vector<OptionSpec> specs = {
      {.name = "hidden",
       .help = "sizes of the hidden layers, as in 200 or 200x100",
       .kind = layers,
       .fallback = "200",
       .least = 1,
       .most = 1e6},
      {.name = "activation",
       .help = "the hidden units",
       .kind = word,
       .fallback = "relu",
       .paper = "sigmoid",
       .words = {"relu", "sigmoid"}},
      {.name = "loss",
       .help = "per-output is the mean of one binary cross-entropy for each class",
       .kind = word,
       .fallback = "softmax",
       .paper = "per-output",
       .words = {"softmax", "per-output"}},
      {.name = "updates",
       .help = "updates on each example; the first pass is scored",
       .kind = count,
       .fallback = "1",
       .paper = "5",
       .least = 1,
       .most = 1000},
      learning_rate_option("0.2"),
      decay_option(),
      label_noise_option()};
  specs.insert(specs.end(), own.begin(), own.end());

  const auto settle = [](Options& options, const StreamShape& shape, Preset /*preset*/) {
    settle_flow(options);
    require_network_memory(shape.features, layer_outputs(options, shape.classes));
  };
  const auto make = [](const Options& options, int classes, const Rng& rng) {
    LayersFactory* factory = make_point_layers;
    if (options.is("flow", "diagonal")) factory = make_diagonal_flow_layers;
    if (options.is("flow", "spherical")) factory = make_spherical_flow_layers;
    return std::make_unique<Network>(options, classes, rng, *factory);
  };
  return {{std::move(name), std::move(summary), by_default, specs, settle},
          make,
          {"learning-rate", 0.03}};
}

}  // namespace

std::vector<Method> network_methods() {
  const OptionSpec initial = prior_std_option("auto", "0.1");
  const OptionSpec dropout{.name = "dropout",
                           .help = "chance that a hidden unit is dropped",
                           .fallback = "0.5",
                           .most = 0.99};
  const OptionSpec mean_std{.name = "mean-std",
                            .help = "standard deviation of the belief's initial means",
                            .fallback = "auto",
                            .paper = "0.1",
                            .words = {"auto"},
                            .most = 1e6};
  return {network_method("sgd", "stochastic gradient descent", true, {initial}),
          network_method("dropout", "SGD with hidden units dropped at random", true,
                         {initial, dropout}),
          network_method("bflo", "belief flows", true,
                         {prior_std_option("0.01", "0.1"), mean_std,
                          flow_option({"diagonal", "spherical"}), non_expansive_option()}),
          network_method("langevin", "SGD with Gaussian noise on every weight", false,
                         {initial, temperature_option("0.000001", "")})};
}

}  // namespace beliefbench::online
