#include "cli/runner.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/cluster.hpp"
#include "cli/console.hpp"
#include "cli/data_flags.hpp"
#include "cli/external.hpp"
#include "cli/grid.hpp"
#include "cli/study.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/catalog/catalog.hpp"
#include "report/model/storage.hpp"
#include "report/render/views.hpp"

namespace beliefbench::cli {
namespace {

Flag method_choice_flag(const Tool& tool) {
  std::vector<std::string> names;
  std::vector<std::string> defaults;
  for (const Method& method : tool.methods) {
    names.push_back(method.spec().name);
    if (method.spec().by_default) defaults.push_back(method.spec().name);
  }
  return {"method", "A,B",
          fmt::format("{}, or all (default: {})", join(names, ", "), join(defaults, ", ")), names};
}

// Those that an experiment file may set.
std::vector<Flag> study_flags(const Tool& tool) {
  std::vector<Flag> flags = {
      {"data", "A,B",
       "data set names, files, or - for standard input (default: " + tool.default_data + ")",
       data::dataset_names()},
      method_choice_flag(tool),
      {"seeds", "N", "runs of each method (default: 3)"},
      {"seed", "S", "the first seed (default: 0)", {}, false},
  };
  for (const std::vector<Flag>& more : {data_flags(), method_flags(tool), external_flags()}) {
    flags.insert(flags.end(), more.begin(), more.end());
  }
  return flags;
}

std::vector<Flag> runner_flags(const Tool& tool) {
  std::vector<Flag> flags = study_flags(tool);
  flags.insert(
      flags.end(),
      {{"json", "FILE", "write the report; - prints it in place of the table"},
       {"config", "FILE", "take options from an experiment file; those typed here win", {}, false},
       {"quick", "", "with --config: run the file's short version", {}, false},
       {"mpi", "", "under mpirun: spread the grid over the ranks", {}, false},
       {"shard", "I/N", "run only the Ith of N shares of the grid, I from 1", {}, false}});
  for (Flag& flag : execution_flags()) flags.push_back(std::move(flag));
  return flags;
}

// An experiment file's own data files are found beside it, from whatever folder it is run.
void find_files_beside(const std::filesystem::path& config, Arguments& arguments) {
  for (const char* name : {"data", "test", "data-dir"}) {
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
  if (const std::string config = arguments.text("config"); !config.empty()) {
    const report::Experiment experiment = report::parse_experiment(read_input(config), config);
    arguments = with_experiment(std::move(arguments), experiment, tool);
    find_files_beside(config, arguments);
    view.published = experiment.published;
  } else if (arguments.on("quick")) {
    refuse("--quick goes with --config; to shorten this run, use --limit or --seeds");
  }
  const std::unique_ptr<Transport> mpi = arguments.on("mpi") ? open_mpi() : nullptr;
  if (mpi && mpi->rank() > 0) {
    assist_study(tool, arguments, *mpi);
    return 0;
  }
  const std::string json = arguments.text("json");
  std::vector<std::string> inputs = arguments.list("data");
  inputs.insert(inputs.end(), {arguments.text("test"), arguments.text("config")});
  check_output(json, inputs);

  const report::Report report = run_study(tool, arguments, mpi.get());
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

std::vector<Flag> execution_flags() {
  return {
      {"threads", "N", "default: all cores"},
      {"checkpoint", "DIR", "save runs here as they finish, and continue from them"},
      {"simd", "NAME", "force an instruction set, such as AVX2 (default: the best)", {}, false},
      {"quiet", "", "print no progress and no notes, only warnings", {}, false},
  };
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

int runner_main(const Tool& tool, int argc, const char* const* argv) {
  const Command command{
      .name = argc > 0 ? std::filesystem::path(argv[0]).filename().string() : tool.name,
      .summary = tool.summary + "\nA list of values for a method's option makes a grid.",
      .examples = tool.examples,
      .flags = runner_flags(tool),
      .run = [&](const Arguments& arguments) { return run_tool(tool, arguments); }};
  return command_main(command, argc, argv);
}

}  // namespace beliefbench::cli
