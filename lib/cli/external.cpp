#include "cli/external.hpp"

#include "cli/conversation.hpp"
#include "core/error.hpp"
#include "data/features/row_reader.hpp"

namespace beliefbench::cli {
namespace {

constexpr int protocol_version = 1;
constexpr std::size_t default_timeout_seconds = 60;

// Small enough for any language's generator.
std::uint64_t external_seed(const Rng& rng) { return Rng(rng).below(std::uint64_t{1} << 31U); }

class ExternalLearner final : public Learner {
 public:
  ExternalLearner(const std::string& command, double timeout, int classes, const Rng& rng)
      : method_(command, timeout) {
    method_.tell(fmt::format("start protocol={} task=classify classes={} seed={}", protocol_version,
                             classes, external_seed(rng)));
  }

  void widen(std::size_t features) override { method_.tell(fmt::format("features {}", features)); }
  void predict(Row x, std::span<float> probabilities) override {
    method_.ask_probabilities("predict", row_text(x), probabilities);
  }
  void learn(int label) override { method_.tell(fmt::format("learn {}", label)); }
  void classify(Row x, std::span<float> probabilities) override {
    method_.ask_probabilities("test", row_text(x), probabilities);
  }

 private:
  Conversation method_;
};

class ExternalPolicy final : public bandit::Policy {
 public:
  ExternalPolicy(const std::string& command, double timeout, const bandit::Game& game,
                 const Rng& rng)
      : method_(command, timeout), game_(game) {
    method_.tell(fmt::format("start protocol={} task={} actions={} rewards={} seed={}",
                             protocol_version, game.pool ? "pool" : "multiclass", game.actions,
                             game.real_rewards ? "real" : "binary", external_seed(rng)));
    method_.tell(fmt::format("features {}", data::RowReader::features(game.inputs)));
  }

  int choose(std::size_t round) override {
    std::string rows;
    for (std::size_t i = 0; i < game_.rows_per_round(); ++i) {
      if (i > 0) rows += " |";
      rows += row_text(reader_.read(game_.inputs, round * game_.rows_per_round() + i));
    }
    return method_.ask_choice("choose", rows, game_.actions);
  }
  void observe(std::size_t /*round*/, int /*action*/, float reward) override {
    method_.tell(fmt::format("reward {}", reward));
  }
  std::vector<int> classify(const data::Inputs& rows) override {
    std::vector<int> answers(data::size_of(rows));
    for (std::size_t i = 0; int& answer : answers) {
      answer = method_.ask_choice("test", row_text(reader_.read(rows, i++)),
                                  game_.pool ? 2 : game_.actions);
    }
    return answers;
  }

 private:
  Conversation method_;
  bandit::Game game_;
  data::RowReader reader_;
};

Method external_method(const Tool& tool, const std::string& name, const std::string& command,
                       double timeout) {
  MethodSpec spec = tool.newcomer_spec(name, "another program");
  spec.options.push_back(
      {.name = "command", .help = "", .kind = OptionSpec::Kind::word, .fallback = command});
  if (tool.consumer == data::Consumer::bandit) {
    const auto make = [=](const bandit::Game& game, const Options&, const Rng& rng, int) {
      return std::make_unique<ExternalPolicy>(command, timeout, game, rng);
    };
    return {bandit::Method{spec, make}, true};
  }
  const auto make = [=](const Options&, int classes, const Rng& rng) {
    return std::make_unique<ExternalLearner>(command, timeout, classes, rng);
  };
  return {online::Method{spec, make}, true};
}

}  // namespace

std::vector<Flag> external_flags() {
  return {
      {"external", "COMMAND", "also run your own method, a program that speaks the line protocol"},
      {"external-name", "A,B", "a name for each --external (default: external)", {}, false},
      {"external-timeout",
       "SECONDS",
       fmt::format("how long one answer may take (default: {})", default_timeout_seconds),
       {},
       false},
  };
}

std::vector<Method> external_methods(const Tool& tool, const Arguments& arguments) {
  const std::vector<std::string>& commands = arguments.all("external");
  std::vector<std::string> names = arguments.list("external-name");
  if (names.empty()) names.resize(commands.size(), "external");
  if (names.size() != commands.size()) refuse("--external-name needs one name for each --external");
  const auto timeout =
      static_cast<double>(arguments.count("external-timeout", 1).value_or(default_timeout_seconds));
  std::vector<Method> methods;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (commands[i].empty()) refuse("--external needs a command");
    methods.push_back(external_method(tool, names[i], commands[i], timeout));
  }
  return methods;
}

}  // namespace beliefbench::cli
