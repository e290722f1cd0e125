// The flags that choose a data set and shape its streams.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "data/dataset.hpp"

namespace beliefbench::cli {

Flag data_dir_flag();
// All of them but --data, whose help differs from command to command.
std::vector<Flag> data_flags();

data::LoadOptions load_options(const Arguments& arguments);
data::StreamOptions stream_options(const Arguments& arguments, data::Consumer consumer);
// For the report: the preset, and each of these flags that was given and changes a stream.
Options stream_record(const Arguments& arguments);

}  // namespace beliefbench::cli
