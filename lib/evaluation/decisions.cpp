#include "evaluation/decisions.hpp"

#include <fmt/format.h>

#include "data/features/row_reader.hpp"
#include "policies/forwarding.hpp"

namespace beliefbench::evaluation {
namespace {

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",;\"\t\r\n #|") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

// Each learn() follows its choose().
class LoggingPolicy final : public policies::ForwardingPolicy {
 public:
  LoggingPolicy(std::unique_ptr<Policy> inner, const policies::Task& task, DecisionLog log)
      : ForwardingPolicy(std::move(inner)),
        pool_(task.pool),
        features_(data::RowReader::features(task.layout)),
        log_(std::move(log)),
        chances_(static_cast<std::size_t>(task.actions)) {
    if (pool_ || log_.vw_text) return;
    text_ = "action,propensity,reward";
    for (std::size_t i = 1; i <= features_; ++i) add(",f{}", i);
    text_ += '\n';
  }

  int choose(const policies::Context& context) override {
    return choose_with_probabilities(context, chances_);
  }

  void learn(const policies::Context& context, const policies::Feedback& feedback) override {
    const auto action = static_cast<std::size_t>(feedback.action);
    if (pool_ || log_.vw_text) {
      for (std::size_t k = 0; k < context.rows; ++k) {
        if (!pool_ || k == action)
          add("{}:{}:{} ", pool_ ? 0 : action + 1, 0 - feedback.reward, chances_[action]);
        add_vw_features(reader_.read(*context.inputs, context.first + k));
      }
      if (pool_) text_ += '\n';
    } else {
      add("{},{},{}", csv_cell(log_.arms[action]), chances_[action], feedback.reward);
      add_cells(reader_.read(*context.inputs, context.first));
    }
    log_.write(text_);
    text_.clear();
    ForwardingPolicy::learn(context, {feedback.action, feedback.reward, chances_[action]});
  }

 private:
  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  void add_cells(Row row) {
    for (std::size_t feature = 0, k = 0; feature < features_; ++feature)
      add(",{}", k < row.indices.size() && row.indices[k] == feature ? row.values[k++] : 0);
    text_ += '\n';
  }

  // An action's line must have a feature.
  void add_vw_features(Row row) {
    text_ += row.values.empty() ? "| f1:0" : "|";
    for (std::size_t k = 0; k < row.values.size(); ++k)
      add(" f{}:{}", row.indices[k] + 1, row.values[k]);
    text_ += '\n';
  }

  bool pool_;
  std::size_t features_;
  DecisionLog log_;
  std::vector<double> chances_;
  data::RowReader reader_;
  std::string text_;
};

}  // namespace

policies::Method logging_decisions(policies::Method method, const DecisionLog& log) {
  method.make = [make = method.make, log](const policies::Task& task, const Options& options,
                                          const Rng& rng, int threads) {
    return std::make_unique<LoggingPolicy>(make(task, options, rng, threads), task, log);
  };
  return method;
}

}  // namespace beliefbench::evaluation
