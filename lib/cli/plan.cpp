#include "cli/plan.hpp"

#include <algorithm>
#include <fstream>

#include "cli/data_flags.hpp"
#include "cli/environment.hpp"
#include "cli/grid.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "data/io/digest.hpp"

namespace beliefbench::cli {
namespace {

constexpr std::size_t default_seeds = 3;
constexpr double most_seeds = 10'000;
constexpr std::size_t most_jobs = 1'000'000;
constexpr double largest_seed = 1e15;  // Every JSON reader keeps such a number exact.

std::optional<report::Shard> shard_of(const Arguments& arguments) {
  if (!arguments.has("shard")) return std::nullopt;
  const std::vector<std::string> parts = split(arguments.text("shard"), '/');
  if (parts.size() != 2) refuse("--shard: '{}' is not I/N, as in 1/4", arguments.text("shard"));
  const auto number = [](const std::string& text) {
    return Arguments{{{"shard", {text}}}}.count("shard").value_or(0);
  };
  const report::Shard shard{number(parts[0]), number(parts[1])};
  if (shard.index < 1 || shard.index > shard.count) {
    refuse("--shard: in I/N, I runs from 1 to N, so {} does not exist", arguments.text("shard"));
  }
  return shard;
}

// A pass learns its checksum only at its end, which is too late to look for saved runs.
std::string checksum_ahead(const std::string& path) {
  std::error_code ignored;
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
  if (!file.is_open()) refuse("--checkpoint with --split none needs a plain file, not '{}'", path);
  data::Digest sum;
  std::string buffer(1U << 16U, '\0');
  while (file.read(buffer.data(), static_cast<std::streamsize>(buffer.size())).gcount() > 0) {
    sum.add({buffer.data(), static_cast<std::size_t>(file.gcount())});
  }
  return sum.hex();
}

Source open_source(const Plan& plan, const std::string& argument, const Arguments& arguments) {
  Source source{argument, {}, {}, {}, {}};
  source.entry.stream = stream_record(arguments);
  const bool one_pass = data::reads_in_one_pass(argument, plan.stream);
  if (arguments.on("mpi") && (one_pass || argument == "-")) {
    refuse("--mpi cannot share '{}', which is read in one pass; for a file, use --shard", argument);
  }
  if (one_pass) {
    source.blocks = data::open_blocks(argument, plan.load, plan.stream);
    source.describe(source.blocks->description());
    for (const std::string& path : {argument, plan.load.test_file, plan.load.vectors}) {
      if (arguments.has("checkpoint") && !path.empty()) source.checksums += checksum_ahead(path);
    }
    return source;
  }
  source.dataset = data::load(argument, plan.load);
  source.describe(source.dataset->description());
  std::ranges::move(source.dataset->protocol(plan.stream), std::back_inserter(source.entry.notes));
  source.checksums = join(source.entry.sha256, " ");
  return source;
}

// Settings that settle to the same options become one cell.
void add_cells(Plan& plan, const std::vector<Setting>& settings) {
  const Source& source = plan.sources.back();
  const StreamShape shape =
      source.blocks ? source.blocks->shape() : source.dataset->shape(plan.stream);
  const auto first = static_cast<std::ptrdiff_t>(plan.cells.size());
  for (Setting setting : settings) {
    const MethodSpec& spec = setting.method.spec();
    try {
      if (spec.settle) spec.settle(setting.options, shape, plan.load.preset);
    } catch (const InputError& error) {
      refuse("{} on {}: {}", spec.name, source.entry.name, error.what());
    }
    if (std::any_of(plan.cells.begin() + first, plan.cells.end(), [&](const GridCell& cell) {
          return cell.method.spec().name == spec.name && cell.options == setting.options;
        })) {
      continue;
    }
    plan.cells.push_back(
        {plan.sources.size() - 1, std::move(setting.method), std::move(setting.options)});
  }
}

std::string options_text(const Options& options) {
  std::string text;
  for (const auto& [name, value] : options.values) {
    text += fmt::format(" --{} {:?}", name, option_text(value));
  }
  return text;
}

}  // namespace

void Source::describe(const data::Description& found) {
  entry = {found.name,   found.rows,  found.features, found.classes,
           found.sha256, found.notes, entry.stream};
}

std::string Plan::name_of(std::size_t job) const {
  const GridCell& cell = cell_of(job);
  std::vector<const Options*> namesakes;
  for (const GridCell& other : cells) {
    if (other.source == cell.source && other.method.spec().name == cell.method.spec().name) {
      namesakes.push_back(&other.options);
    }
  }
  return fmt::format("{} on {}, seed {}",
                     report::with_options(cell.method.spec().name, cell.options,
                                          report::varying_options(namesakes)),
                     sources[cell.source].entry.name, jobs[job].seed);
}

std::string Plan::identity_of(std::size_t job) const {
  const GridCell& cell = cell_of(job);
  const report::Dataset& entry = sources[cell.source].entry;
  return fmt::format("{} {} --data {:?} ({}){} --method {:?}{} --seed {}", tool, build, entry.name,
                     sources[cell.source].checksums, options_text(entry.stream),
                     cell.method.spec().name, options_text(cell.options), jobs[job].seed);
}

Plan make_plan(const Tool& tool, const Arguments& arguments) {
  Plan plan;
  plan.tool = tool.name;
  plan.load = load_options(arguments);
  plan.stream = stream_options(arguments, tool.consumer);
  plan.shard = shard_of(arguments);
  plan.build = version_text();
  // Uncommitted changes, and a learner of the user's own, show only in the executable.
  if (arguments.has("checkpoint")) plan.build += ' ' + checksum_ahead("/proc/self/exe");
  const std::vector<Setting> settings = expand_grid(tool, arguments, plan.load.preset);
  const std::size_t seeds = arguments.count("seeds", 1, most_seeds).value_or(default_seeds);
  const std::uint64_t first_seed = arguments.count("seed", 0, largest_seed).value_or(0);
  const std::vector<std::string> names =
      arguments.has("data") ? arguments.list("data") : std::vector{tool.default_data};
  if (names.size() * settings.size() * seeds > most_jobs) {
    refuse("the grid has more than {} runs", most_jobs);
  }
  if (names.size() > 1 && arguments.has("test")) refuse("--test goes with a single --data file");

  for (const std::string& name : names) {
    Source source = open_source(plan, name, arguments);
    for (const Source& other : plan.sources) {
      if (other.entry.name != source.entry.name) continue;
      refuse("--data: '{}' and '{}' have the same name", other.argument, name);
    }
    plan.sources.push_back(std::move(source));
    add_cells(plan, settings);
  }
  // Dealt out in turn, so that every shard gets its share of each cell, the long ones included.
  const report::Shard shard = plan.shard.value_or(report::Shard{});
  for (std::size_t i = shard.index - 1; i < plan.cells.size() * seeds; i += shard.count) {
    plan.jobs.push_back({i / seeds, first_seed + i % seeds});
  }
  return plan;
}

}  // namespace beliefbench::cli
