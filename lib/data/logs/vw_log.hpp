// Vowpal Wabbit's logs, whose labels are "action:cost:probability". In cb a round is one line. In
// cb_adf it is an optional "shared" line and a line for each action, and a blank line ends it.
#pragma once

#include "data/logs/raw_log.hpp"

namespace beliefbench::data {

constexpr bool is_vw_log_format(std::string_view format) {
  return format == "cb" || format == "cb_adf";
}

bool looks_like_vw_log(std::string_view sample);

// `encoding` must outlive the result.
std::unique_ptr<RoundSource> vw_rounds(Lines lines, const LoadOptions& options,
                                       LogEncoding& encoding);

}  // namespace beliefbench::data
