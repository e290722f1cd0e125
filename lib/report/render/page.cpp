#include "report/render/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "report/render/cells.hpp"
#include "report/render/escape.hpp"
#include "report/render/gnuplot.hpp"
#include "report/render/plots.hpp"

namespace beliefbench::report {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>Beliefbench report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff;
       max-width: 1120px; margin: 2rem auto; padding: 0 1rem; }
h2 { border-bottom: 2px solid #0072B2; margin-top: 2.5rem; }
.table { overflow-x: auto; margin-top: 1.2rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; padding-bottom: .3rem; white-space: nowrap; }
th, td { text-align: right; padding: .25rem .7rem; border-bottom: 1px solid #ddd; }
th { border-bottom-color: #555; }
td { white-space: nowrap; }
.label { text-align: left; }
.note { color: #555; margin: .4rem 0; }
img { width: 540px; max-width: 100%; vertical-align: top; margin-top: 1rem; }
summary { cursor: pointer; margin-top: 1rem; }
</style>
</head>
<body>
<h1>Beliefbench report</h1>
<p class="note">Figures are means over seeds, ± one standard error, and so are the
bands. All methods saw the same streams, so differences are paired by seed. Bold marks a lead that
is beyond noise.</p>
)";

// As an image, where a browser runs nothing that the picture might hold.
std::string image_element(const Panel& panel, std::string_view svg) {
  std::string address;
  for (const char letter : svg) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = byte >= ' ' && byte < 0x7f &&
                       std::string_view("\"#%&<>").find(letter) == std::string_view::npos;
    address += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return fmt::format("<img alt=\"{}\" src=\"data:image/svg+xml,{}\">\n",
                     escape_html(panel.title + ": " + panel.y_title + " by " + panel.x_title),
                     address);
}

// Whether two of the reports hold the same run, as those of successive commits do.
bool repeats_a_study(const std::vector<SavedReport>& reports) {
  std::vector<std::string> seen;
  std::size_t count = 0;
  for (const auto& [source, report] : reports) {
    for (const Dataset& dataset : report.datasets) {
      const auto first = std::ranges::find(report.results, dataset.name, &Result::dataset);
      if (first == report.results.end() || first->runs.empty()) continue;
      add_once(seen, fmt::format("{} {} {} {}", report.tool, dataset.name, first->method,
                                 first->runs.front().seed));
      ++count;
    }
  }
  return seen.size() < count;
}

std::string pictures_html(const std::vector<SavedReport>& reports, const Report& merged,
                          const std::string& metric, const Draw& draw) {
  std::vector<std::vector<Panel>> groups;
  if (repeats_a_study(reports)) groups.push_back(history_panels(reports, metric));
  for (const std::string& option : swept_options(merged)) {
    groups.push_back(sweep_panels(merged, option, metric));
  }
  for (const auto panels : {curve_panels, window_panels, calibration_panels, spread_panels}) {
    groups.push_back(panels(merged));
  }
  std::string html;
  std::vector<std::string> labels;
  for (const std::vector<Panel>& group : groups) {
    for (const Panel& panel : group) {
      const auto svg = draw(gnuplot_script({&panel, 1}, "svg", labels));
      if (!svg) return "<p class=\"note\">Install gnuplot to get the pictures too.</p>\n";
      html += image_element(panel, *svg);
    }
  }
  return html;
}

std::string details_html(const Report& merged, const ViewOptions& options) {
  std::string html = "<details><summary>Paired differences in every metric</summary>\n" +
                     html_text(paired_tables(merged, options)) +
                     "</details>\n<details><summary>Data and machine</summary>\n" +
                     html_text(data_tables(merged, options)) + "<ul>\n";
  for (const Dataset& dataset : merged.datasets) {
    for (const std::string& note : dataset.notes) {
      html += "<li>" + escape_html(dataset.name + ": " + note) + "</li>\n";
    }
  }
  const Environment& machine = merged.environment;
  const std::string built = fmt::format(
      "Version {} {}, {}; {}, {}, {}", machine.version, machine.commit, machine.compiler,
      machine.cpu, machine.simd, counted(static_cast<std::size_t>(machine.threads), "thread"));
  return html + "<li>" + escape_html(built) + "</li>\n</ul></details>\n";
}

}  // namespace

std::string html_page(const std::vector<SavedReport>& reports, const ViewOptions& options,
                      const Draw& draw) {
  std::vector<std::string> tools;
  for (const SavedReport& saved : reports) add_once(tools, saved.report.tool);
  std::string html(page_head);
  for (const std::string& tool : tools) {
    std::vector<SavedReport> own;
    std::ranges::copy_if(reports, std::back_inserter(own),
                         [&](const SavedReport& saved) { return saved.report.tool == tool; });
    const Report merged = merge(own);
    html += "<h2>" + escape_html(tool) + "</h2>\n" + html_text(overview_tables(merged, options));
    html +=
        pictures_html(own, merged, options.metrics.empty() ? "" : options.metrics.front(), draw);
    html += details_html(merged, options);
  }
  return html + "</body>\n</html>\n";
}

}  // namespace beliefbench::report
