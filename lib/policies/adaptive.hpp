#pragma once

#include "policies/retrainer.hpp"

namespace beliefbench::policies {

RetrainerFactory make_adaptive;
PolicyOptions adaptive_options();

}  // namespace beliefbench::policies
