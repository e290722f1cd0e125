#include "cli/feedback_flags.hpp"

#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::cli {
namespace {

std::string given_text(const Arguments& arguments, const char* flag) {
  if (arguments.has(flag) && arguments.text(flag).empty()) refuse("--{} needs a value", flag);
  return arguments.text(flag);
}

void apply_late_feedback(const Arguments& arguments, study::StudySpec& spec) {
  constexpr double most_rounds = 1e12;
  evaluation::LateFeedback& late = spec.late_feedback;
  late.delay = arguments.count("feedback-delay", 0, most_rounds).value_or(late.delay);
  late.batch = arguments.count("feedback-batch", 1, most_rounds).value_or(late.batch);
  auto& record = spec.stream_record.values;
  if (late.delay > 0) record["feedback-delay"] = static_cast<std::int64_t>(late.delay);
  if (late.batch > 1) record["feedback-batch"] = static_cast<std::int64_t>(late.batch);
  if (!late.is_late()) return;
  std::map<std::shared_ptr<const study::Method>, std::shared_ptr<study::Method>> delayed;
  for (study::Setting& setting : spec.settings) {
    std::shared_ptr<study::Method>& method = delayed[setting.method];
    if (!method) {
      method = std::make_shared<study::Method>(*setting.method);
      std::visit([&](auto& kind) { evaluation::delay_feedback(kind, late); }, method->kind);
    }
    setting.method = method;
  }
}

void apply_decisions(const Arguments& arguments, study::StudySpec& spec) {
  spec.decisions = given_text(arguments, "decisions");
  if (spec.decisions.empty()) return;
  if (spec.decisions == "-") refuse("--decisions needs a file; standard output has the table");
  std::vector<std::string> inputs = spec.data;
  inputs.insert(inputs.end(), {spec.load.test_file, spec.log.action_features,
                               arguments.text("config"), arguments.text("load-model")});
  check_output(spec.decisions, inputs);
}

}  // namespace

std::vector<Flag> log_flags() {
  return {
      {"action", "COLUMN", "a log's column of actions; give --reward and --propensity too"},
      {"reward", "COLUMN", "a log's column of rewards", {}, false},
      {"propensity", "COLUMN", "the probability with which a log's action was taken", {}, false},
      {"action-features", "FILE", "a table with a row for each of a log's actions", {}, false},
      {"max-weight", "W", "clip a log's importance weights at W (default: never)", {}, false},
      {"rewards", "COLUMNS", "the data is a table with each arm's reward", {}, false},
      {"decisions", "FILE", "write the first seed's run as a log", {}, false},
  };
}

std::vector<Flag> late_feedback_flags() {
  return {{"feedback-delay", "N", "an outcome arrives N rounds late", {}, false},
          {"feedback-batch", "N", "outcomes arrive N at a time", {}, false}};
}

void apply_feedback_flags(const Arguments& arguments, study::StudySpec& spec) {
  apply_late_feedback(arguments, spec);
  spec.log = {given_text(arguments, "action"), given_text(arguments, "reward"),
              given_text(arguments, "propensity"), given_text(arguments, "action-features")};
  spec.rewards = arguments.list("rewards");
  auto& record = spec.stream_record.values;
  for (const char* flag : {"action", "reward", "propensity"}) {
    if (arguments.has(flag)) record[flag] = arguments.text(flag);
  }
  if (!spec.rewards.empty()) record["rewards"] = join(spec.rewards, ",");
  if (arguments.has("max-weight")) {
    const OptionSpec weight = number_option(OptionSpec::Kind::real, "max-weight", "", "1", 1);
    spec.max_weight = std::get<double>(weight.parse(arguments.text("max-weight")));
    record["max-weight"] = *spec.max_weight;
  }
  if (!(spec.log.action.empty() && spec.rewards.empty()) && !arguments.has("data"))
    refuse("--action and --rewards name columns of your own file; give it with --data");
  // A log is played in order unless --split says otherwise.
  if (!spec.log.action.empty() && !spec.stream.split) spec.load.expects_time_order = true;
  apply_decisions(arguments, spec);
}

}  // namespace beliefbench::cli
