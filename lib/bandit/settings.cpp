#include "bandit/settings.hpp"

#include <algorithm>
#include <array>

#include "bandit/method.hpp"
#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "data/features/row_reader.hpp"

namespace beliefbench::bandit {
namespace {

OptionSpec choice(std::string name, std::string help, std::vector<std::string> words) {
  return {.name = std::move(name),
          .help = std::move(help),
          .kind = OptionSpec::Kind::word,
          .fallback = words[0],
          .words = words};
}

OptionSpec number(OptionSpec::Kind kind, std::string name, std::string help, std::string fallback,
                  double least, double most = 1e9) {
  OptionSpec spec{.name = std::move(name),
                  .help = std::move(help),
                  .kind = kind,
                  .fallback = std::move(fallback),
                  .least = least,
                  .most = most};
  if (spec.fallback == "auto") spec.words = {"auto"};
  return spec;
}

const std::vector<OptionSpec>& all_options() {
  using enum OptionSpec::Kind;
  static const std::vector<OptionSpec> specs = {
      choice("task", "classes as arms, or pick one of three examples", {"multiclass", "pool"}),
      choice("explore", "how the posterior picks an action",
             {"ucb", "thompson", "greedy", "epsilon"}),
      number(real, "alpha", "UCB's standard deviations above the mean", "auto", 0),
      number(real, "epsilon", "chance of a random action under --explore epsilon", "0.05", 0, 1),
      choice("last-layer", "regression on targets -3 and 3, or logistic", {"linear", "logistic"}),
      number(real, "prior-precision", "of the last layer's weights (lambda)", "auto", 1e-9),
      number(real, "noise-variance", "of the linear last layer's targets", "auto", 1e-9),
      choice("encoder", "auto is bimpm for sentence pairs, else mlp", {"auto", "mlp", "bimpm"}),
      number(layers, "hidden", "the MLP's layers: ReLU ones, then a tanh one", "100x64", 1, 1e6),
      number(real, "learning-rate", "Adam's step size", "auto", 1e-12),
      {.name = "anneal",
       .help = "lower the rate linearly to 0 in each retraining",
       .kind = flag,
       .fallback = "true"},
      number(count, "batch-size", "examples in an Adam step", "auto", 1, 4096),
      number(count, "epochs", "passes over the stream", "auto", 1),
      number(count, "retrain-every", "rounds in a phase", "auto", 1),
      number(count, "steps", "Adam steps for each phase", "auto", 0),
      number(count, "buffer", "latest examples kept for refits and replay", "20000", 1),
      choice("objective", "the paper's equation 4 on its accurate side only, or as published",
             {"reflected", "literal"}),
      number(real, "penalty", "strength of the Fisher penalty for each earlier phase", "auto", 0),
      number(count, "fisher-examples", "old examples sampled for the Fisher diagonal", "auto", 1),
      number(real, "new-share", "share of a minibatch taken from the latest phase", "0.1", 0, 1),
      number(count, "first-phase", "rounds in a phase at the start and after a shift", "100", 1),
      number(real, "shift-threshold", "log-likelihood ratio that signals a shift", "13", 1),
      number(real, "stale-evidence", "how many examples all those before a shift are worth", "100",
             0),
  };
  return specs;
}

const OptionSpec& option_named(std::string_view name) {
  return *std::ranges::find(all_options(), name, &OptionSpec::name);
}

// The values of "auto". They depend on the kind of input alone, never on a data set's name.
enum Column : std::uint8_t { table, real_rewards, text_mlp, text_bimpm, columns };

struct Automatic {
  std::string_view option;
  std::array<std::string_view, columns> values;
};

constexpr std::array automatic{
    Automatic{"alpha", {"1.5", "2", "1", "1"}},
    Automatic{"prior-precision", {"5", "0.25", "10", "40"}},
    Automatic{"noise-variance", {"1", "1", "4", "4"}},
    Automatic{"learning-rate", {"0.003", "0.003", "0.001", "0.001"}},
    Automatic{"batch-size", {"64", "64", "64", "60"}},
    Automatic{"epochs", {"10", "10", "4", "8"}},
    Automatic{"steps", {"200", "100", "100", "50"}},
    Automatic{"penalty", {"1", "1", "1", "300"}},
    Automatic{"fisher-examples", {"2000", "2000", "2000", "1000"}},
};

Column column_of(const Options& options, const StreamShape& shape) {
  if (options.is("encoder", "bimpm")) return text_bimpm;
  if (shape.sentence_pairs) return text_mlp;
  return shape.real_rewards ? real_rewards : table;
}

void settle_retraining(std::string_view method, Options& options, const StreamShape& shape,
                       Preset preset) {
  if (!options.is("retrain-every", "auto")) return;
  const bool pool = options.is("task", "pool");
  std::size_t rounds = 1000;
  // The paper retrains Sample New half as often on pools.
  if (pool && (preset != Preset::paper || method != "sample-new")) rounds = 500;
  // A short stream still gets some 20 retrainings, where they are cheap.
  if (preset != Preset::paper && options.is("encoder", "mlp")) {
    const std::size_t twentieth = shape.rounds / (pool ? pool_size : 1) / 20;
    rounds = std::clamp<std::size_t>(twentieth / 100 * 100, 100, rounds);
  }
  options.values["retrain-every"] = static_cast<std::int64_t>(rounds);
}

void drop_unused(Options& options, const StreamShape& shape) {
  const auto keep_if = [&](const char* name, bool used) {
    if (!used) options.values.erase(name);
  };
  keep_if("alpha", options.is("explore", "ucb"));
  keep_if("epsilon", options.is("explore", "epsilon"));
  keep_if("hidden", options.is("encoder", "mlp"));
  keep_if("last-layer", !shape.real_rewards);
  keep_if("objective", !shape.real_rewards);
  keep_if("noise-variance", options.is("last-layer", "linear"));
}

void require_bandit_memory(const Options& options, const StreamShape& shape) {
  if (options.is("encoder", "bimpm")) return;
  auto width = static_cast<double>(
      shape.sentence_pairs ? data::RowReader::pair_features(shape.features) : shape.features);
  double bytes = 0;
  if (options.has("hidden")) {
    // Weights, gradient, Adam's moments, the anchor, and the Fisher diagonal's partial sums.
    constexpr double copies = 22;
    for (const std::size_t size : options.layers("hidden")) {
      bytes += copies * sizeof(float) * width * static_cast<double>(whole_lines(size));
      width = static_cast<double>(size);
    }
  }
  bytes += sizeof(double) * width * width * shape.classes;
  require_memory(bytes,
                 fmt::format("this model, with a covariance over {} features for each arm,", width),
                 options.has("hidden") ? "use a smaller --hidden" : "use a method with a network");
}

}  // namespace

std::vector<OptionSpec> options_named(const std::string& names) {
  std::vector<OptionSpec> specs;
  for (const std::string& name : split(names, ' ')) specs.push_back(option_named(name));
  return specs;
}

void settle(std::string_view method, Options& options, const StreamShape& shape, Preset preset) {
  if (options.is("task", "pool") && (shape.classes != 2 || shape.real_rewards)) {
    refuse("--task pool needs two classes and 0/1 rewards; use --task multiclass");
  }
  if (method == "uniform") return;
  if (options.is("last-layer", "logistic") && shape.real_rewards)
    refuse("--last-layer logistic needs 0/1 rewards, and these are real; leave it out");
  if (options.is("encoder", "auto"))
    options.values["encoder"] = shape.sentence_pairs ? "bimpm" : "mlp";
  if (options.is("encoder", "bimpm") && !shape.sentence_pairs)
    refuse("--encoder bimpm reads sentence pairs, and this is a table; use --encoder mlp");
  settle_retraining(method, options, shape, preset);
  // With neither replay nor a penalty to hold them, BiMPM's features collapse at the usual rate.
  if (method == "sample-new" && options.is("encoder", "bimpm") &&
      options.is("learning-rate", "auto")) {
    options.values["learning-rate"] = 0.00025;
  }
  for (const auto& [name, values] : automatic) {
    if (options.is(name, "auto"))
      options.values[std::string(name)] =
          option_named(name).parse(values[column_of(options, shape)]);
  }
  drop_unused(options, shape);
  require_bandit_memory(options, shape);
}

}  // namespace beliefbench::bandit
