// describe and export: what a run would read.
#include <filesystem>

#include "cli/console.hpp"
#include "cli/data/commands.hpp"
#include "cli/data_flags.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "data/io/notes.hpp"
#include "data/streams/export.hpp"
#include "report/render/escape.hpp"
#include "report/render/table.hpp"

namespace beliefbench::cli {
namespace {

// Each in the order of its enum.
std::vector<std::string> runner_names() {
  return {"beliefflow-lr", "beliefflow-mlp", "bll-bandit"};
}
std::vector<std::string> export_names() { return {"libsvm", "vw", "csv"}; }

std::vector<Flag> stream_flags() {
  std::vector<Flag> flags = data_flags();
  flags.push_back({"for", "RUNNER", "whose stream, where theirs differ (default: beliefflow-lr)",
                   runner_names(), false});
  return flags;
}

data::StreamOptions runner_options(const Arguments& arguments) {
  return stream_options(
      arguments, static_cast<data::Consumer>(arguments.choice("for", runner_names()).value_or(0)));
}

std::vector<std::string> all_notes(const data::Dataset& dataset,
                                   const data::StreamOptions& options) {
  std::vector<std::string> notes = dataset.description().notes;
  for (std::string& note : dataset.protocol(options)) notes.push_back(std::move(note));
  return notes;
}

std::string column_table(const std::vector<data::ColumnDescription>& columns) {
  report::Table table{"", {"column", "name", "kind", "example", "missing", "features"}, {}, {}, 4};
  constexpr std::size_t most_shown = 200;
  for (const data::ColumnDescription& column : columns) {
    // Of a very wide table, the later columns are shown only if they are more than plain numbers.
    const auto number = static_cast<std::size_t>(&column - columns.data()) + 1;
    if (number > most_shown && column.kind == "number" && column.missing == 0) continue;
    table.rows.push_back({{std::to_string(number)},
                          {column.name},
                          {column.kind},
                          {column.example.empty() ? "" : data::excerpt(column.example, 28)},
                          {std::to_string(column.missing)},
                          {std::to_string(column.features)}});
  }
  if (const std::size_t hidden = columns.size() - table.rows.size(); hidden > 0)
    table.notes = {
        fmt::format("Not shown: {} more columns of numbers, with one feature each.", hidden)};
  return report::terminal_text({table});
}

std::string description_text(const data::Dataset& dataset, const data::StreamOptions& options) {
  const data::Description& description = dataset.description();
  std::string text = report::escape_terminal(description.name) + '\n';
  const auto line = [&](const char* key, const std::string& value) {
    text += fmt::format("  {:<10}{}\n", key, report::escape_terminal(value));
  };
  line("rows",
       fmt::format("{} ({} online rounds)", description.rows, dataset.shape(options).rounds));
  line("features", std::to_string(description.features));
  for (const auto& [name, rows] : description.classes)
    line("class", fmt::format("{}: {} rows", name, rows));
  for (const std::string& checksum : description.sha256) line("sha256", checksum);
  for (const std::string& note : all_notes(dataset, options)) line("note", note);
  for (const std::string& warning : description.warnings) line("warning", warning);
  return description.columns.empty() ? text : text + column_table(description.columns);
}

int describe(const Arguments& arguments) {
  std::vector<std::string> sources = arguments.all("files");
  for (const std::string& source : arguments.list("data")) sources.push_back(source);
  if (sources.empty()) refuse("name a file or a data set to describe");
  const data::StreamOptions options = runner_options(arguments);
  for (const std::string& source : data::expand_groups(sources)) {
    print_output(description_text(*data::load(source, load_options(arguments)), options));
  }
  return 0;
}

data::ExportFormat export_format(const Arguments& arguments) {
  if (const auto given = arguments.choice("format", export_names()))
    return static_cast<data::ExportFormat>(*given);
  const std::string output = arguments.text("output");
  if (output.ends_with(".csv")) return data::ExportFormat::csv;
  return output.ends_with(".vw") ? data::ExportFormat::vw : data::ExportFormat::libsvm;
}

void write_examples(const data::Examples& examples, int classes, data::ExportFormat format,
                    const std::string& path) {
  if (path == "-") {
    data::export_examples(examples, classes, format, print_output);
    return;
  }
  AtomicFile file(path);
  data::export_examples(examples, classes, format,
                        [&](std::string_view text) { file.write(text); });
  file.commit();
  print_note(fmt::format("wrote {} rows to {}", examples.size(), path));
}

// Of several test sets, each has its name in front of the extension: test.msr.csv.
std::string test_path(std::filesystem::path path, const std::string& name) {
  if (!name.empty() && path != "-") path.replace_extension(name + path.extension().string());
  return path.string();
}

int export_stream(const Arguments& arguments) {
  const std::string source = arguments.text("data");
  if (source.empty()) refuse("name a data set or a file with --data");
  const data::ExportFormat format = export_format(arguments);
  const data::StreamOptions options = runner_options(arguments);
  const std::uint64_t seed = arguments.count("seed").value_or(0);
  data::LoadOptions load = load_options(arguments);
  load.format = arguments.text("input-format");
  const std::string output = arguments.text("output", "-");
  const std::string test_output = arguments.text("test-output");
  if (std::filesystem::path(output).lexically_normal() ==
      std::filesystem::path(test_output).lexically_normal()) {
    refuse("--output and --test-output must differ");
  }
  const std::vector<std::string> inputs = {source, load.test_file, load.vectors};
  for (const std::string& path : {output, test_output}) check_output(path, inputs);

  const auto dataset = data::load(source, load);
  for (const std::string& note : all_notes(*dataset, options)) print_note(note);
  for (const std::string& warning : dataset->description().warnings)
    cli::print_note("warning: " + warning);
  const data::Stream stream = dataset->stream(options, seed);
  if (!test_output.empty() && stream.tests.empty())
    refuse("--test-output: this split holds out no rows");
  write_examples(stream.online, stream.classes, format, output);
  if (test_output.empty()) return 0;
  for (const data::TestSet& test : stream.tests) {
    check_output(test_path(test_output, test.name), inputs);
    write_examples(test.examples, stream.classes, format, test_path(test_output, test.name));
  }
  return 0;
}

}  // namespace

Command describe_command() {
  std::vector<Flag> flags = stream_flags();
  flags.push_back({"data", "A,B", "the same as FILE", {}, false});
  return {.name = "describe",
          .summary = "Show how a file or a named data set is read, with every guess.",
          .examples = {"beliefbench data describe mine.csv",
                       "beliefbench data describe mine.csv --label churned --ignore id"},
          .flags = flags,
          .positional = {"files", "FILE", "files or named data sets; - is standard input"},
          .run = describe};
}

Command export_command() {
  std::vector<Flag> flags = {
      {"data", "NAME", "a named data set or a file"},
      {"seed", "S", "whose stream (default: 0)"},
      {"format", "NAME", "libsvm, vw or csv (default: by the output's extension, else libsvm)",
       export_names()},
      {"output", "FILE", "for the online rows (default: standard output)"},
      {"test-output", "FILE", "for the held-out rows"}};
  for (Flag& flag : stream_flags()) {
    if (flag.name == "format") flag.name = "input-format";
    flags.push_back(std::move(flag));
  }
  return {.name = "export",
          .summary = "Write the exact stream that a run sees, for other tools to read.",
          .examples =
              {"beliefbench data export --data a9a --seed 0 --format vw --output a9a.vw",
               "beliefbench data export --data digits --output online.csv --test-output test.csv"},
          .flags = flags,
          .run = export_stream};
}

}  // namespace beliefbench::cli
