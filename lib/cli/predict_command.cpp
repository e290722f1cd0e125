#include "cli/predict_command.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/data_flags.hpp"
#include "cli/progress.hpp"
#include "core/atomic_file.hpp"
#include "kernels/targets.hpp"
#include "study/predict.hpp"

namespace beliefbench::cli {
namespace {

int run_predict(const Arguments& arguments) {
  const std::string model_path = arguments.text("model");
  if (model_path.empty()) refuse("predict needs --model FILE; a runner's --save-model writes one");
  if (!arguments.has("data")) refuse("predict needs --data FILE, or --data - for a pipe");
  if (arguments.all("data").size() > 1) refuse("predict takes one --data file");
  study::PredictSpec spec{arguments.text("data"), load_options(arguments),
                          arguments.count("seed", 0, 1e15).value_or(0)};
  spec.load.keep = arguments.list("keep");
  if (model_path == "-" && spec.data == "-")
    refuse("--model and --data cannot both be standard input");
  const std::string output = arguments.text("output", "-");
  check_output(output, {model_path, spec.data});
  if (arguments.has("simd")) kernels::use_simd_target(arguments.text("simd"));

  study::Model model = study::load_model(model_path);
  ConsoleObserver observer(true);
  if (output.empty() || output == "-") {
    predict(model, spec, print_output, observer);
    return 0;
  }
  AtomicFile file(output);
  predict(model, spec, [&](std::string_view text) { file.write(text); }, observer);
  file.commit();
  return 0;
}

}  // namespace

Command predict_command() {
  std::vector<Flag> flags = {
      {"model", "FILE", "a model that --save-model wrote"},
      {"data", "FILE", "the rows, or - for a pipe, which is answered line by line"},
      {"output", "FILE", "for the predictions, as CSV (default: standard output)"},
      {"keep", "COLUMNS", "columns to copy to the output, such as an id"},
      {"seed", "S", "for the actions that a policy explores (default: 0)", {}, false},
      {"simd", "NAME", "force an instruction set, such as AVX2 (default: the best)", {}, false}};
  const std::vector<std::string> reading = {"format", "header", "encoding", "ignore", "data-dir"};
  for (Flag& flag : data_flags()) {
    flag.common = false;
    if (std::ranges::count(reading, flag.name) > 0) flags.push_back(flag);
  }
  return {.name = "predict",
          .summary = "Predict new rows with a saved model.",
          .examples = {"beliefbench predict --model churn.model --data new.csv --keep id",
                       "tail -n +1 -f new.csv | beliefbench predict --model churn.model --data -"},
          .flags = flags,
          .run = run_predict};
}

}  // namespace beliefbench::cli
