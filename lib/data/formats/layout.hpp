// The guesses about a table, from its first rows. Each one is noted, and an option overrides it.
#pragma once

#include "data/formats/columns.hpp"

namespace beliefbench::data {

// Where a table's rows start.
struct Heading {
  std::vector<std::string> names;  // Empty without a header.
  std::size_t titles = 0;          // Records above the header or the first row.
  std::size_t first_row = 0;       // Index into the sample's records.
};

Heading find_heading(const TableSample& sample, const LoadOptions& options);

// The sample's regular records from `first_row` on.
using SampleRows = std::vector<const SampleRecord*>;
SampleRows regular_rows(const TableSample& sample, std::size_t first_row);

// '.' or ','. Throws InputError where numbers such as 1,234 could be read either way.
char find_decimal_mark(const Columns& columns, const SampleRows& rows, const Lines& lines);

// Every column's role, with one label.
Columns find_columns(const TableSample& sample, const Heading& heading, const LoadOptions& options,
                     const Lines& lines);

// Whether the cell is a number with either decimal mark.
bool looks_numeric(std::string_view cell);

}  // namespace beliefbench::data
