// The flags that choose a data set and shape its streams.
#pragma once

#include <vector>

#include "data/dataset.hpp"
#include "suite/command.hpp"

namespace beliefbench::suite {

Flag data_dir_flag();
// All of them but --data, whose help differs from command to command.
std::vector<Flag> data_flags();

data::LoadOptions load_options(const Arguments& arguments);
data::StreamOptions stream_options(const Arguments& arguments, data::Consumer consumer);
// For the report: the preset, and each of these flags that was given and changes a stream.
Options stream_record(const Arguments& arguments);

}  // namespace beliefbench::suite
