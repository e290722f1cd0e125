// One HTML page that needs no other file, no network and no script.
#pragma once

#include <string>
#include <vector>

#include "report/render/gnuplot.hpp"
#include "report/render/views.hpp"

namespace beliefbench::report {

// It opens with the findings and the contents. Each family of tools then has its own sections.
std::string html_page(const std::vector<SavedReport>& reports, const ViewOptions& options,
                      const Draw& draw);

}  // namespace beliefbench::report
