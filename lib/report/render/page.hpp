// One HTML page that needs no other file, no network and no script.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/model/merge.hpp"
#include "report/render/views.hpp"

namespace beliefbench::report {

// Turns a gnuplot script into its picture. Empty if there is no gnuplot.
using Draw = std::function<std::optional<std::string>(const std::string& script)>;

std::string html_page(const std::vector<SavedReport>& reports, const ViewOptions& options,
                      const Draw& draw);

}  // namespace beliefbench::report
