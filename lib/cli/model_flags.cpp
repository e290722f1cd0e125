#include "cli/model_flags.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "study/model.hpp"

namespace beliefbench::cli {
namespace {

// The command that trained a model may be repeated, but nothing in it may contradict the model.
void require_agreement(const study::SavedModel& model, const study::Grid& grid) {
  const std::string& method = model.method.name();
  if (!grid.methods.empty() && grid.methods != std::vector{method})
    refuse("--load-model: the model's method is {}, not {}", method, join(grid.methods, ","));
  for (const auto& [name, texts] : grid.values) {
    const OptionSpec* spec = model.method.option(name);
    if (spec == nullptr || !model.state.options.has(name)) continue;
    const OptionValue& saved = model.state.options.at(name);
    for (const std::string& text : texts) {
      if (text != "auto" && spec->parse(text) != saved)
        refuse("--load-model: the model has --{} {}, which cannot change to {}", name,
               option_text(saved), text);
    }
  }
}

// The model's own setting comes first. The baselines start afresh, on the same task.
std::vector<study::Setting> model_settings(const study::Tool& tool, const study::SavedModel& model,
                                           Preset preset) {
  study::Method method = model.method;
  std::visit([](auto& kind) { kind.spec.settle = {}; }, method.kind);
  if (method.role == study::Method::Role::ordered_baseline)
    method.role = study::Method::Role::baseline;
  std::vector<study::Setting> settings = {
      {std::make_shared<const study::Method>(std::move(method)), model.state.options}};
  study::Grid baselines{{tool.methods.back().name()}};
  for (const auto& [name, value] : model.state.options.values)
    baselines.values[name] = {option_text(value)};
  for (study::Setting& other : expand_grid(tool, baselines, preset)) {
    if (other.method->name() != model.method.name()) settings.push_back(std::move(other));
  }
  return settings;
}

}  // namespace

std::vector<Flag> model_flags() {
  return {{"save-model",
           "PATH",
           "save the trained model: a file for one run, a folder for several",
           {},
           false},
          {"load-model", "FILE", "go on learning from a saved model", {}, false},
          {"predictions",
           "PATH",
           "write each run's predictions as CSV, to a file or folder",
           {},
           false}};
}

void apply_model_flags(const study::Tool& tool, const study::Grid& grid, const Arguments& arguments,
                       study::StudySpec& spec) {
  spec.named_methods = grid.methods;
  spec.save_model = arguments.text("save-model");
  spec.predictions = arguments.text("predictions");
  const std::string path = arguments.text("load-model");
  if (path.empty()) return;
  if (!arguments.has("data")) refuse("--load-model needs --data, the rows to go on with");
  std::error_code ignored;
  if (std::filesystem::equivalent(path, spec.predictions, ignored))
    refuse("'{}' is an input: write to another file", path);
  const auto model = std::make_shared<const study::SavedModel>(study::read_model(path));
  if (model->tool != tool.name)
    refuse("--load-model: '{}' is a model of {}, not of {}", path, model->tool, tool.name);
  require_agreement(*model, grid);
  const study::Model checked(*model);
  spec.model = model;
  spec.load.fitted = {model, &model->featurizer};
  spec.named_methods = {model->method.name()};
  spec.settings = model_settings(tool, *model, spec.load.preset);
  if (!arguments.has("seeds")) spec.seeds = 1;
  // Reports and checkpoints must tell this run from one that starts afresh.
  data::Digest sum;
  sum.add(study::model_bytes(*model));
  spec.stream_record.values["load-model"] = sum.hex();
}

}  // namespace beliefbench::cli
