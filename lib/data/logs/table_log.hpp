#pragma once

#include "data/formats/records.hpp"
#include "data/logs/log.hpp"
#include "data/logs/raw_log.hpp"

namespace beliefbench::data {

// A table with a row for each round. It first reads the actions' features, if a file has them.
// `encoding` must outlive the result.
std::unique_ptr<RoundSource> table_rounds(std::unique_ptr<Records> records, LoadOptions options,
                                          const LogOptions& log, LogEncoding& encoding);

}  // namespace beliefbench::data
