// Panels as a gnuplot script that holds its data and writes the picture to standard output.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/render/plots.hpp"

namespace beliefbench::report {

// `format` is svg, png or pdf. Traces are coloured by their label's place in `labels`, which gains
// those that it lacks: pass the same list to keep a method's colour from picture to picture.
std::string gnuplot_script(std::span<const Panel> panels, std::string_view format,
                           std::vector<std::string>& labels);

}  // namespace beliefbench::report
