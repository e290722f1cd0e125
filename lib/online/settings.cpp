#include "online/settings.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "online/method.hpp"

namespace beliefbench::online {

using Kind = OptionSpec::Kind;

OptionSpec label_noise_option() {
  return {.name = "label-noise",
          .help = "share of online labels changed for learning; scores use the true ones",
          .fallback = "0",
          .most = 1};
}

OptionSpec learning_rate_option(std::string paper) {
  return {.name = "learning-rate",
          .help = "step size; auto picks it on a prefix of the online stream",
          .fallback = "auto",
          .paper = std::move(paper),
          .words = {"auto"},
          .above_least = true};
}

OptionSpec decay_option() {
  return {.name = "decay-after",
          .help = "rounds after which the learning rate falls as 1/sqrt(round); 0 keeps it",
          .kind = Kind::count,
          .fallback = "2500",
          .paper = "0"};
}

OptionSpec prior_std_option(const std::string& fallback, std::string paper) {
  return {.name = "prior-std",
          .help = "standard deviation of the initial belief, or of the initial weights",
          .fallback = fallback,
          .paper = std::move(paper),
          .words = std::vector<std::string>(fallback == "auto" ? 1 : 0, "auto"),
          .most = 1e6,
          .above_least = true};
}

OptionSpec temperature_option(std::string fallback, std::string paper) {
  return {.name = "temperature",
          .help = "Langevin noise has variance 2 x learning rate x temperature",
          .fallback = std::move(fallback),
          .paper = std::move(paper)};
}

OptionSpec flow_option(std::vector<std::string> flows) {
  return {.name = "flow",
          .help = "shape of the belief and of its flow",
          .kind = Kind::word,
          .fallback = "diagonal",
          .words = std::move(flows)};
}

OptionSpec non_expansive_option() {
  return {.name = "non-expansive",
          .help = "never let a flow widen the belief; auto is false for the diagonal flow only",
          .kind = Kind::flag,
          .fallback = "auto",
          .paper = "false",
          .words = {"auto"}};
}

void settle_flow(Options& options) {
  if (options.is("non-expansive", "auto"))
    options.values["non-expansive"] = !options.is("flow", "diagonal");
}

void grow_with_normals(Floats& weights, std::size_t size, float std, const Rng& rng) {
  std::array<float, 1024> chunk{};
  const std::size_t first = weights.size();
  weights.resize(size);
  for (std::size_t i = first; i < size; ++i) {
    if (i == first || i % chunk.size() == 0) rng.fork(i / chunk.size()).fill_normal(chunk);
    weights[i] = std * chunk[i % chunk.size()];
  }
}

double mean_of(std::span<const float> values) {
  return std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace beliefbench::online
