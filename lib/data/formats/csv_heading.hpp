// What stands above a table's rows: titles, the header, and a row of units.
#pragma once

#include "data/formats/csv_cells.hpp"

namespace beliefbench::data {

struct Heading {
  Names names;                // Empty without a header.
  std::size_t titles = 0;     // Records above the header or the first row.
  std::size_t first_row = 0;  // Index into the sample's records.
  std::string warning = {};   // About a line that might have been a row.
};

Heading find_heading(const CsvSample& sample, const LoadOptions& options, const Names& known);

using SampleRows = std::vector<const SampleRecord*>;
// The sample's records of the common width, from `first_row` on.
SampleRows regular_rows(const CsvSample& sample, std::size_t first_row);
// Whether most of the column's first cells are numbers.
bool holds_numbers(const SampleRows& rows, std::size_t column);

}  // namespace beliefbench::data
