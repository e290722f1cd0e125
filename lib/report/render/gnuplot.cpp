#include "report/render/gnuplot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

#include "core/text.hpp"
#include "report/render/escape.hpp"

namespace beliefbench::report {
namespace {

// In pixels. Margins are set by hand, because gnuplot's own let a long key overlap the plot.
constexpr double panel_width = 540;
constexpr double plot_height = 250;
constexpr double margin_left = 78;
constexpr double margin_right = 28;
constexpr double margin_top = 42;
constexpr double axis_height = 62;
constexpr double key_row_height = 19;
constexpr double key_sample_width = 52;
constexpr double letter_width = 7.4;

// Okabe and Ito's palette, which colour-blind readers tell apart, less its faint yellow.
constexpr std::array palette = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                "#E69F00", "#56B4E9", "#000000"};

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void cover(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] Range padded(double share) const {
    const double pad = high > low ? share * (high - low) : std::max(0.1 * std::abs(high), 1e-3);
    return {low - pad, high + pad};
  }
};

// Keeps the end, which is where paths and grids differ.
std::string shortened(const std::string& text, std::size_t most) {
  if (display_width(text) <= most) return text;
  std::size_t head = most / 4;
  std::size_t tail = text.size() - (most - head - 3);
  const auto inside_letter = [&](std::size_t at) { return (text[at] & 0xC0) == 0x80; };
  while (head > 0 && inside_letter(head)) --head;
  while (tail < text.size() && inside_letter(tail)) ++tail;
  return text.substr(0, head) + "..." + text.substr(tail);
}

std::string quoted_label(const std::string& text) { return escape_gnuplot(shortened(text, 60)); }

std::string key_text(const Trace& trace) {
  if (trace.unfinished.empty()) return trace.label;
  return trace.label + ", unfinished at " + join(trace.unfinished, ", ");
}

Range x_range(const Panel& panel) {
  Range range;
  for (const auto& tick : panel.ticks) range.cover(tick.first);
  for (const Trace& trace : panel.traces) {
    for (const Point& point : trace.points) range.cover(point.x);
  }
  if (panel.kind == Panel::Kind::curves) return {0, std::max(1.0, range.high)};
  if (!panel.log_x) return range.padded(0.05);
  const double pad = std::pow(range.high / range.low, 0.05);
  return {range.low / pad, range.high * pad};
}

// Neither the wild first rounds nor a far-off baseline may squash the lines that matter.
Range y_range(const Panel& panel) {
  const double settled = panel.kind == Panel::Kind::curves ? 0.03 * x_range(panel).high : -1e300;
  const bool only_baselines = std::ranges::all_of(panel.traces, &Trace::baseline);
  Range range;
  for (const Trace& trace : panel.traces) {
    if (trace.baseline && !only_baselines) continue;
    for (const Point& point : trace.points) {
      if (point.x < settled && &point != &trace.points.back()) continue;
      range.cover(point.y - point.spread);
      range.cover(point.y + point.spread);
      if (panel.kind == Panel::Kind::calibration) range.cover(point.x);
    }
  }
  Range padded = range.padded(0.06);
  if (range.low >= 0) padded.low = std::max(padded.low, 0.0);
  return padded;
}

std::vector<const Trace*> visible_traces(const Panel& panel) {
  const Range range = y_range(panel);
  std::vector<const Trace*> traces;
  for (const Trace& trace : panel.traces) {
    const auto fits = [&](const Point& point) { return point.y <= range.high; };
    const auto later = std::span(trace.points).subspan(trace.points.size() / 4);
    if (!trace.baseline || std::ranges::all_of(later, fits)) traces.push_back(&trace);
  }
  return traces;
}

std::size_t key_rows(const Panel& panel) {
  std::size_t longest = 0;
  const std::vector<const Trace*> traces = visible_traces(panel);
  for (const Trace* trace : traces) longest = std::max(longest, display_width(key_text(*trace)));
  const double entry = key_sample_width + letter_width * static_cast<double>(longest);
  const auto columns = static_cast<std::size_t>(std::max(1.0, (panel_width - margin_left) / entry));
  return (traces.size() + columns - 1) / columns;
}

std::string ticks_script(const Panel& panel) {
  if (panel.ticks.empty()) {
    const bool large = panel.kind == Panel::Kind::curves && x_range(panel).high >= 1e4;
    return large ? "set format x '%.0s%c'\n" : "";
  }
  constexpr std::size_t longest_tick = 16;
  std::size_t longest = 0;
  for (const auto& tick : panel.ticks) longest = std::max(longest, display_width(tick.second));
  const double needed = letter_width * static_cast<double>(std::min(longest, longest_tick) + 1) *
                        static_cast<double>(panel.ticks.size());
  const auto step =
      static_cast<std::size_t>(std::ceil(needed / (panel_width - margin_left - margin_right)));
  std::vector<std::string> ticks;
  for (std::size_t i = 0; i < panel.ticks.size(); i += step) {
    std::string format;  // gnuplot reads a tick's text as a printf format.
    for (const char letter : shortened(panel.ticks[i].second, longest_tick)) {
      format.append(letter == '%' ? 2 : 1, letter);
    }
    ticks.push_back(fmt::format("{} {}", escape_gnuplot(format), panel.ticks[i].first));
  }
  return "set xtics (" + join(ticks, ", ") + ")\nunset mxtics\n";
}

std::string axes_script(const Panel& panel) {
  const Range y = y_range(panel);
  const Range x = panel.kind == Panel::Kind::calibration ? y : x_range(panel);
  std::string script = fmt::format(
      "set title {} offset 0,-0.4\nset xlabel {} offset 0,0.4\nset ylabel {}\n"
      "set xrange [{}:{}]\nset yrange [{}:{}]\n{}set border 3 lc rgb '#555555'\n"
      "set tics nomirror out scale 0.5 textcolor rgb 'black'\nset grid ytics lt 1 lc rgb "
      "'#e4e4e4'\n",
      quoted_label(panel.title), quoted_label(panel.x_title), quoted_label(panel.y_title), x.low,
      x.high, y.low, y.high, panel.log_x ? "set logscale x\n" : "");
  for (const std::size_t shift : panel.shifts) {
    script += fmt::format(
        "set arrow from {0}, graph 0 to {0}, graph 1 nohead dt 2 lc rgb '#555555'\n"
        "set label 'shift' at {0}, graph 0.96 right offset -0.6,0 front\n",
        shift);
  }
  if (panel.kind == Panel::Kind::calibration) {
    script += "set arrow from graph 0,0 to graph 1,1 nohead dt 2 lc rgb '#555555'\n";
  }
  return script + ticks_script(panel);
}

// Where a page has more labels than colours, two in one panel must still not share a style.
std::size_t style_of(const Trace& trace, std::vector<std::string>& labels,
                     std::set<std::size_t>& taken) {
  add_once(labels, trace.label);
  auto style = static_cast<std::size_t>(std::ranges::find(labels, trace.label) - labels.begin());
  style %= palette.size();
  while (!taken.insert(style).second)
    style = taken.size() < palette.size() ? (style + 1) % palette.size() : style + 1;
  return style;
}

std::string traces_script(const Panel& panel, std::vector<std::string>& labels) {
  std::string data;
  std::vector<std::string> bands;
  std::vector<std::string> lines;
  std::set<std::size_t> taken;
  for (const Trace* trace : visible_traces(panel)) {
    const std::string block = fmt::format("$trace{}", lines.size());
    data += block + " << END\n";
    for (const auto& [x, y, spread] : trace->points) {
      data += fmt::format("{:g} {:g} {:g} {:g}\n", x, y, y - spread, y + spread);
    }
    data += "END\n";
    const std::size_t style = trace->baseline ? 0 : style_of(*trace, labels, taken);
    const char* colour = trace->baseline ? "#888888" : palette.at(style % palette.size());
    bands.push_back(fmt::format(
        "{} using 1:3:4 with filledcurves fs transparent solid 0.18 noborder lc rgb '{}' notitle",
        block, colour));
    // Markers tell the lines apart without colour. On a curve they take turns.
    const std::size_t every =
        panel.kind == Panel::Kind::curves ? trace->points.size() / 7 + style : 0;
    constexpr std::array markers = {7, 5, 9, 13, 11, 6, 4};
    lines.push_back(fmt::format(
        "{} using 1:2 with linespoints lw 1.8 lc rgb '{}' dt {} pt {} ps 0.6 pi {} title {}", block,
        colour, trace->baseline ? 3 : 1 + style / palette.size(),
        trace->baseline ? -1 : markers.at(style % markers.size()), every,
        quoted_label(key_text(*trace))));
  }
  return data + "plot " + join(bands, ", ") + ", " + join(lines, ", ") + '\n';
}

std::string terminal_script(std::string_view format, double width, double height) {
  if (format == "svg") {
    return fmt::format("svg size {},{} font 'Helvetica,13'", width, height);
  }
  if (format == "png") {
    return fmt::format(
        "pngcairo size {},{} font 'Helvetica,9.5' fontscale 2 linewidth 2 pointscale 3", 2 * width,
        2 * height);
  }
  return fmt::format("pdfcairo size {}in,{}in font 'Helvetica,13'", width / 96, height / 96);
}

}  // namespace

std::string gnuplot_script(std::span<const Panel> panels, std::string_view format,
                           std::vector<std::string>& labels) {
  const std::size_t columns = std::min<std::size_t>(panels.size(), 2);
  const std::size_t rows = (panels.size() + columns - 1) / columns;
  std::size_t tallest_key = 0;
  for (const Panel& panel : panels) tallest_key = std::max(tallest_key, key_rows(panel));
  const double panel_height = margin_top + plot_height + axis_height +
                              key_row_height * static_cast<double>(tallest_key) + 12;
  const double width = panel_width * static_cast<double>(columns);
  const double height = panel_height * static_cast<double>(rows);

  std::string script = fmt::format(
      "set encoding utf8\nset terminal {} noenhanced background 'white'\nset multiplot\n",
      terminal_script(format, width, height));
  for (std::size_t i = 0; i < panels.size(); ++i) {
    const std::size_t row = i / columns;
    const double left = panel_width * static_cast<double>(i % columns);
    const double top = height - panel_height * static_cast<double>(row) - margin_top;
    script += fmt::format(
        "reset\nset lmargin at screen {}\nset rmargin at screen {}\nset tmargin at screen {}\n"
        "set bmargin at screen {}\n"
        "set key at screen {},{} left top vertical Left reverse samplen 2.5 maxrows {}\n",
        (left + margin_left) / width, (left + panel_width - margin_right) / width, top / height,
        (top - plot_height) / height, (left + margin_left / 2) / width,
        (top - plot_height - axis_height) / height, key_rows(panels[i]));
    script += axes_script(panels[i]) + traces_script(panels[i], labels);
  }
  return script + "unset multiplot\n";
}

}  // namespace beliefbench::report
