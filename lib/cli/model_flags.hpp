// --save-model, --load-model and --predictions.
#pragma once

#include "cli/command.hpp"
#include "study/spec.hpp"

namespace beliefbench::cli {

std::vector<Flag> model_flags();

// Sets the spec's paths. Under --load-model it also sets the model, the settings and the encoding;
// `grid` must then agree with the model. Throws InputError.
void apply_model_flags(const study::Tool& tool, const study::Grid& grid, const Arguments& arguments,
                       study::StudySpec& spec);

}  // namespace beliefbench::cli
