#include "cli/report_command.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/child.hpp"
#include "cli/console.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "report/model/experiment.hpp"
#include "report/model/metrics.hpp"
#include "report/model/storage.hpp"
#include "report/render/exports.hpp"
#include "report/render/gnuplot.hpp"
#include "report/render/page.hpp"

namespace beliefbench::cli {
namespace {

using Reports = std::vector<report::SavedReport>;

std::vector<std::string> format_names() {
  return {"table", "markdown", "latex", "csv", "html", "github-benchmark",
          "json",  "svg",      "png",   "pdf"};
}
std::vector<std::string> view_names() { return {"overview", "summary", "ranks", "paired", "data"}; }
std::vector<std::string> plot_names() {
  return {"curve", "window", "spread", "calibration", "sweep", "history"};
}

bool is_picture(std::string_view format) {
  return format == "svg" || format == "png" || format == "pdf";
}

std::string chosen_format(const Arguments& arguments) {
  const std::vector<std::string> names = format_names();
  if (const auto given = arguments.choice("format", names)) return names[*given];
  const std::string extension = std::filesystem::path(arguments.text("output")).extension();
  if (extension == ".md") return "markdown";
  if (extension == ".tex") return "latex";
  for (const std::string& name : names) {
    if (extension == '.' + name) return name;
  }
  return arguments.has("plot") ? "svg" : "table";
}

report::Selection selection_of(const Arguments& arguments) {
  report::Selection selection{arguments.list("data"), arguments.list("method"), {}};
  for (const std::string& condition : arguments.all("where")) {
    const std::size_t equals = condition.find('=');
    if (equals == std::string::npos) refuse("--where: '{}' is not OPTION=VALUE", condition);
    for (const std::string& value : split(condition.substr(equals + 1), ',')) {
      selection.options.emplace_back(condition.substr(0, equals), value);
    }
  }
  return selection;
}

Reports selected_reports(const Arguments& arguments) {
  Reports reports;
  for (const std::string& path : arguments.all("reports")) {
    reports.push_back({path, report::parse_report(read_input(path), path)});
  }
  if (reports.empty()) refuse("name a report; a runner writes one with --json FILE");
  if (const std::vector<std::string> missing = missing_shards(reports); !missing.empty()) {
    print_note("warning: these shards are missing: " + join(missing, ", "));
  }
  select(reports, selection_of(arguments));
  return reports;
}

report::ViewOptions view_options(const Arguments& arguments, const report::Report& merged) {
  report::ViewOptions options{arguments.list("metric"), arguments.text("against"), {}};
  std::vector<const report::Result*> results;
  for (const report::Result& result : merged.results) results.push_back(&result);
  std::vector<std::string> known = metric_names(results);
  known.emplace_back(report::time_metric);
  if (options.metrics == std::vector<std::string>{"all"}) options.metrics = known;
  for (const std::string& metric : options.metrics) {
    if (std::ranges::find(known, metric) != known.end()) continue;
    refuse("the reports have no metric '{}'; {}", metric, suggest(metric, known));
  }
  if (const std::string path = arguments.text("published"); !path.empty()) {
    options.published = report::parse_experiment(read_input(path), path).published;
  }
  return options;
}

std::optional<std::string> run_gnuplot(const std::string& script) {
  try {
    // Without gnuplot, nothing is written.
    Child gnuplot("! command -v gnuplot >/dev/null || exec gnuplot --default-settings",
                  std::chrono::minutes(5));
    gnuplot.send(script);
    if (std::string drawn = gnuplot.finish(); !drawn.empty()) return drawn;
    print_note("note: pictures need gnuplot (Debian and Ubuntu: apt install gnuplot-nox)");
    return std::nullopt;
  } catch (const ChildError& error) {
    throw std::runtime_error(fmt::format("gnuplot {}", error.what()));
  }
}

std::vector<report::Panel> chosen_panels(const std::string& plot, const Arguments& arguments,
                                         const Reports& reports, const std::string& metric) {
  if (plot == "history") return history_panels(reports, metric);
  const report::Report merged = merge(reports);
  if (plot == "curve") return curve_panels(merged);
  if (plot == "window") return window_panels(merged);
  if (plot == "spread") return spread_panels(merged);
  if (plot == "calibration") return calibration_panels(merged);
  const std::vector<std::string> swept = swept_options(merged);
  if (!arguments.has("over") && swept.size() != 1) {
    refuse("--plot sweep needs --over OPTION; the reports vary {}",
           swept.empty() ? "no number" : join(swept, ", "));
  }
  return sweep_panels(merged, arguments.has("over") ? arguments.text("over") : swept[0], metric);
}

std::string picture(const Arguments& arguments, const Reports& reports,
                    std::vector<std::string> metrics, const std::string& format) {
  const std::string plot = arguments.has("over") && !arguments.has("plot")
                               ? "sweep"
                               : plot_names()[arguments.choice("plot", plot_names()).value_or(0)];
  if (!metrics.empty() && plot != "sweep" && plot != "history") {
    refuse("--metric goes with --plot sweep or history, not {}", plot);
  }
  if (metrics.empty()) metrics.emplace_back();
  std::vector<report::Panel> panels;
  for (const std::string& metric : metrics) {
    std::ranges::move(chosen_panels(plot, arguments, reports, metric), std::back_inserter(panels));
  }
  if (panels.empty()) refuse("the reports hold nothing for this {} plot", plot);
  std::vector<std::string> labels;
  const std::optional<std::string> drawn = run_gnuplot(gnuplot_script(panels, format, labels));
  if (!drawn) refuse("cannot draw without gnuplot");
  return *drawn;
}

std::vector<report::Table> chosen_tables(const Arguments& arguments, const report::Report& merged,
                                         const report::ViewOptions& options) {
  const std::array views = {report::overview_tables, report::summary_tables, report::rank_tables,
                            report::paired_tables, report::data_tables};
  std::vector<report::Table> tables;
  for (const std::string& name :
       arguments.has("view") ? arguments.list("view") : std::vector{view_names().front()}) {
    const auto view = Arguments{{{"view", {name}}}}.choice("view", view_names()).value_or(0);
    std::ranges::move(views.at(view)(merged, options), std::back_inserter(tables));
  }
  return tables;
}

std::string rendered(const Arguments& arguments, const std::string& format) {
  const Reports reports = selected_reports(arguments);
  const report::Report merged = merge(reports);
  const report::ViewOptions options = view_options(arguments, merged);
  if (is_picture(format)) return picture(arguments, reports, options.metrics, format);
  if (arguments.has("plot")) refuse("--plot needs the format svg, png or pdf, not {}", format);
  if (format == "json") return to_json(merged);
  if (format == "csv") return csv_text(merged, options);
  if (format == "github-benchmark") return github_benchmark_text(merged, options);
  if (format == "html") return html_page(reports, options, run_gnuplot);
  const std::vector<report::Table> tables = chosen_tables(arguments, merged, options);
  if (format == "markdown") return markdown_text(tables);
  return format == "latex" ? latex_text(tables) : terminal_text(tables);
}

int run_report(const Arguments& arguments) {
  const std::string output = arguments.text("output");
  check_output(output, arguments.all("reports"));
  write_output(output, rendered(arguments, chosen_format(arguments)));
  return 0;
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .summary = "Make tables and pictures from saved reports.",
      .examples = {"beliefbench report a.json b.json --output report.html",
                   "beliefbench report a.json --view ranks --metric test_error --format latex",
                   "beliefbench report a.json --plot sweep --over learning-rate --output sweep.pdf",
                   "beliefbench report shard-*.json --output whole.json"},
      .flags =
          {{"format", "NAME", join(format_names(), ", ") + " (default: by --output, else table)",
            format_names()},
           {"output", "FILE", "default: standard output"},
           {"view", "A,B", "which tables: " + join(view_names(), ", "), view_names()},
           {"plot", "NAME", "which picture: " + join(plot_names(), ", "), plot_names()},
           {"over", "OPTION", "the option along a sweep's x axis"},
           {"metric", "A,B", "metrics to show, ns_per_example, or all (default: the main ones)"},
           {"against", "METHOD", "what differences refer to (default: the best mean)"},
           {"published", "FILE", "also show this experiment file's published figures"},
           {"data", "A,B", "keep only these data sets"},
           {"method", "A,B", "keep only these methods"},
           {"where", "OPTION=A,B", "keep only results with such a value, or without the option"}},
      .positional = {"reports", "REPORT...", "written with --json; several are merged"},
      .run = run_report};
}

}  // namespace beliefbench::cli
