// Where each run's model and predictions go, checked before the first run.
#include <algorithm>
#include <set>

#include "data/io/input.hpp"
#include "study/run_files.hpp"

namespace beliefbench::study {
namespace {

namespace fs = std::filesystem;

bool can_be_saved(const Method& method) {
  return method.role != Method::Role::own && method.role != Method::Role::external;
}

// The cell of the study's one run, if it has only one. Baselines count only where they were asked
// for by name, or are all that runs.
std::optional<std::size_t> only_cell(const Plan& plan) {
  std::vector<std::size_t> asked;
  for (std::size_t i = 0; i < plan.cells.size(); ++i) {
    const Method& method = plan.cells[i].method();
    if (!method.is_baseline() || std::ranges::count(plan.spec.named_methods, method.name()) > 0)
      asked.push_back(i);
  }
  return asked.size() == 1 && plan.spec.seeds == 1 ? std::optional(asked[0]) : std::nullopt;
}

// "churn.csv" and "sgd (learning-rate 0.1)" give "churn.csv-sgd-learning-rate-0.1".
std::vector<std::string> file_stems(const Plan& plan) {
  constexpr std::size_t most_letters = 160;
  std::vector<std::string> stems;
  std::set<std::string> taken;
  for (const GridCell& cell : plan.cells) {
    std::string stem;
    for (const unsigned char letter : plan.sources[cell.source].entry.name + ' ' + cell.label) {
      const bool continues_character = (letter & 0xc0U) == 0x80;
      if (stem.size() >= most_letters && !continues_character) break;
      if (std::isalnum(letter) != 0 || letter >= 0x80 || letter == '_' ||
          (letter == '.' && !stem.empty())) {
        stem += static_cast<char>(letter);
      } else if (!stem.empty() && stem.back() != '-') {
        stem += '-';
      }
    }
    if (!stem.ends_with('-')) stem += '-';
    std::string unique = stem;
    for (int n = 2; !taken.insert(unique).second; ++n) unique = fmt::format("{}{}-", stem, n);
    stems.push_back(unique);
  }
  return stems;
}

bool is_folder(const Plan& plan, const fs::path& path) {
  std::error_code ignored;
  return !only_cell(plan) || !path.has_filename() || fs::is_directory(path, ignored);
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  // Opening a pipe and closing it again would end its reader.
  if (!fs::is_other(path, ignored)) const AtomicFile probe(path);
}

void create_folder(const char* flag, const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) && !fs::is_directory(folder, error)) {
    refuse(
        "{}: '{}' is a file, but several runs need a folder; for one file, give one data set, "
        "one --method and --seeds 1",
        flag, folder.string());
  }
  fs::create_directories(folder, error);
  if (error) refuse("{}: cannot create '{}': {}", flag, folder.string(), error.message());
  remove_abandoned_files(folder);
}

void assign_paths(Plan& plan, const char* flag, const fs::path& given, const char* extension,
                  fs::path RunPaths::* member) {
  if (given.empty()) return;
  if (given == "-") refuse("{} takes a path, not standard output", flag);
  const bool folder = is_folder(plan, given);
  if (folder) create_folder(flag, given);
  const std::vector<std::string> stems = file_stems(plan);
  const std::optional<std::size_t> only = only_cell(plan);
  std::vector<std::string> inputs = plan.spec.data;
  inputs.insert(inputs.end(), {plan.spec.load.test_file, plan.spec.load.vectors});
  bool probed = false;
  for (std::size_t job = 0; job < plan.jobs.size(); ++job) {
    const auto [cell, seed] = plan.jobs[job];
    if (!folder && cell != only) continue;
    if (member == &RunPaths::model && !can_be_saved(plan.cells[cell].method())) continue;
    const fs::path& path =
        plan.paths[job].*member =
            folder ? given / fmt::format("{}seed{}{}", stems[cell], seed, extension) : given;
    for (std::error_code ignored; const std::string& input : inputs) {
      if (fs::equivalent(path, input, ignored))
        refuse("'{}' is an input: write to another file", path.string());
    }
    if (!std::exchange(probed, true)) require_writable(path);
  }
}

void require_saveable(const Plan& plan) {
  if (plan.spec.stream.shift != data::Shift::none)
    refuse("--save-model cannot go with --shift: the model would not fit the rows as they are");
  const auto unsaveable = [](const GridCell& cell) { return !can_be_saved(cell.method()); };
  const auto built_in = [](const GridCell& cell) {
    return cell.method().role == Method::Role::built_in;
  };
  if (std::ranges::any_of(plan.cells, unsaveable) && std::ranges::none_of(plan.cells, built_in))
    refuse("--save-model: only built-in methods can be saved, and none of them runs");
  for (const Source& source : plan.sources) {
    try {
      static_cast<void>(source.blocks
                            ? source.blocks->featurizer()
                            : source.dataset->featurizer(plan.spec.stream, plan.spec.first_seed));
    } catch (const InputError& error) {
      refuse("--save-model: {}", error.what());
    }
  }
}

// Files are read by the model's own encoding, but some named data sets make their rows themselves.
void require_fitting(const Plan& plan, const SavedModel& model) {
  for (const GridCell& cell : plan.cells) {
    const Source& source = plan.sources[cell.source];
    if (cell.shape.features != model.featurizer.features() || cell.shape.sentence_pairs ||
        cell.shape.real_rewards != model.state.real_rewards ||
        source.description().class_names() != model.featurizer.class_names())
      refuse("--load-model: the model did not learn from rows like those of '{}'",
             source.entry.name);
  }
}

}  // namespace

void plan_files(Plan& plan) {
  const StudySpec& spec = plan.spec;
  plan.paths.resize(plan.jobs.size());
  if (spec.model) require_fitting(plan, *spec.model);
  if (!spec.save_model.empty()) require_saveable(plan);
  if (!spec.save_model.empty() && !spec.predictions.empty() && !is_folder(plan, spec.save_model) &&
      fs::absolute(spec.save_model).lexically_normal() ==
          fs::absolute(spec.predictions).lexically_normal())
    refuse("--save-model and --predictions name the same file");
  assign_paths(plan, "--save-model", spec.save_model, ".model", &RunPaths::model);
  assign_paths(plan, "--predictions", spec.predictions, ".csv", &RunPaths::predictions);
}

void describe_files(const Plan& plan, Observer& observer) {
  const StudySpec& spec = plan.spec;
  for (const auto& [path, member] : {std::pair(spec.save_model, &RunPaths::model),
                                     std::pair(spec.predictions, &RunPaths::predictions)}) {
    if (path.empty() || plan.paths.empty() || !is_folder(plan, path)) continue;
    observer.note(fmt::format("the folder '{}' gets a file for each run, such as {}", path.string(),
                              (plan.paths.front().*member).filename().string()));
  }
  for (const GridCell& cell : plan.cells) {
    if (!spec.save_model.empty() && !can_be_saved(cell.method()))
      observer.warning(plan.name_of(cell) + ": only built-in methods are saved as models");
  }
}

std::string files_checksum(const RunPaths& paths) {
  std::string sums;
  for (const fs::path& path : {paths.model, paths.predictions}) {
    if (path.empty()) continue;
    sums += ' ';
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) continue;
    data::Input input = data::Input::open(path);
    input.skip_rest();
    sums += input.origin()->sha256.hex();
  }
  return sums;
}

}  // namespace beliefbench::study
