#pragma once

#include <string>
#include <vector>

#include "report/render/table.hpp"

namespace beliefbench::report {

// Tables that fit the text width of the article class: long names wrap, and columns that do not fit
// continue in a further block. They need the booktabs package. With graphicx they also shrink to a
// narrower column.
std::string latex_text(const std::vector<Table>& tables);

}  // namespace beliefbench::report
