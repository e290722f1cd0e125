#include "cli/runner.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/console.hpp"
#include "cli/method_flags.hpp"
#include "cli/progress.hpp"
#include "cli/study_flags.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/model/storage.hpp"
#include "report/render/views.hpp"
#include "study/cluster.hpp"
#include "study/study.hpp"

namespace beliefbench::cli {
namespace {

using study::Tool;

std::vector<Flag> runner_flags(const Tool& tool) {
  std::vector<Flag> flags = study_flags(tool);
  add_flags(
      flags, "Running",
      {{"json", "FILE", "write the report; - prints it in place of the table"},
       {"config", "FILE", "take options from an experiment file; those typed here win", {}, false},
       {"quick", "", "with --config: run the file's short version", {}, false},
       {"mpi", "", "under mpirun: spread the grid over the ranks", {}, false},
       {"shard", "I/N", "run only the Ith of N shares of the grid, I from 1", {}, false}});
  add_flags(flags, "Running", execution_flags());
  return flags;
}

// An experiment file's own data files are found beside it, from whatever folder it is run.
void find_files_beside(const std::filesystem::path& config, Arguments& arguments) {
  for (const char* name : {"data", "test", "action-features", "data-dir", "load-model"}) {
    if (!arguments.fallback.contains(name)) continue;
    for (std::string& value : arguments.fallback[name]) {
      std::error_code ignored;
      const std::filesystem::path beside = config.parent_path() / value;
      const bool fits =
          std::filesystem::is_directory(beside, ignored) == (name == std::string("data-dir"));
      if (fits && std::filesystem::exists(beside, ignored)) value = beside;
    }
  }
}

int run_tool(const Tool& tool, Arguments arguments) {
  report::ViewOptions view;
  view.published = apply_config(tool, arguments);
  const std::unique_ptr<study::Transport> mpi = arguments.on("mpi") ? study::open_mpi() : nullptr;
  const study::StudySpec spec = study_spec(tool, arguments);
  if (mpi && mpi->rank() > 0) {
    ConsoleObserver observer(true);
    assist_study(spec, observer, *mpi);
    return 0;
  }
  const std::string json = arguments.text("json");
  check_report_path(spec, arguments);

  const report::Report report = run_on_console(spec, arguments.on("quiet"), mpi.get());
  const std::string table = json == "-" ? "" : terminal_text(overview_tables(report, view));
  // Whichever of the two outputs fails, the other is still written.
  try {
    if (!json.empty()) write_output(json, to_json(report));
  } catch (const InputError&) {
    print_output(table);
    throw;
  }
  print_output(table);
  return exit_status(report);
}

}  // namespace

report::Report run_on_console(const study::StudySpec& spec, bool quiet, study::Transport* mpi) {
  ConsoleObserver observer(quiet);
  return run_study(spec, observer, mpi);
}

int exit_status(const report::Report& report) {
  const auto sound = [](const report::Result& one) { return one.runs.empty() || one.complete(); };
  return std::ranges::all_of(report.results, sound) ? 0 : 1;
}

Arguments with_experiment(Arguments arguments, const report::Experiment& experiment,
                          const Tool& tool) {
  if (experiment.tool != tool.name) {
    refuse("{} is an experiment for {}, not {}", experiment.source, experiment.tool, tool.name);
  }
  std::vector<std::string> known;
  for (const Flag& flag : study_flags(tool)) known.push_back(flag.name);
  for (const auto* options : {&experiment.options, &experiment.quick}) {
    for (const auto& [name, values] : *options) {
      if (std::ranges::find(known, name) == known.end()) {
        refuse("{}: unknown option '{}'; {}", experiment.source, name, suggest(name, known));
      }
      if (options == &experiment.options || arguments.on("quick"))
        arguments.fallback[name] = values;
    }
  }
  return arguments;
}

report::Published apply_config(const Tool& tool, Arguments& arguments) {
  const std::string config = arguments.text("config");
  if (config.empty()) {
    if (arguments.on("quick"))
      refuse("--quick goes with --config; to shorten this run, use --limit or --seeds");
    return {};
  }
  const report::Experiment experiment = report::parse_experiment(read_input(config), config);
  arguments = with_experiment(std::move(arguments), experiment, tool);
  find_files_beside(config, arguments);
  return experiment.published;
}

void check_report_path(const study::StudySpec& spec, const Arguments& arguments) {
  const std::string json = arguments.text("json");
  std::vector<std::string> inputs = arguments.list("data");
  inputs.insert(inputs.end(), {arguments.text("test"), spec.log.action_features,
                               arguments.text("config"), arguments.text("load-model")});
  for (const auto& path : {spec.save_model, spec.predictions, spec.decisions}) {
    if (!path.empty() && !json.empty() &&
        absolute(path).lexically_normal() == std::filesystem::absolute(json).lexically_normal())
      refuse("'{}' is named for two outputs", json);
  }
  check_output(json, inputs);
}

int runner_main(const Tool& tool, int argc, const char* const* argv) {
  const Command command{
      .name = argc > 0 ? std::filesystem::path(argv[0]).filename().string() : tool.name,
      .summary = tool.summary,
      .examples = tool.examples,
      .flags = runner_flags(tool),
      .run = [&](const Arguments& arguments) { return run_tool(tool, arguments); },
      .details = method_list(tool)};
  return command_main(command, argc, argv);
}

}  // namespace beliefbench::cli
