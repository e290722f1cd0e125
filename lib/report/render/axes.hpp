// What part of the plane a panel shows.
#pragma once

#include <vector>

#include "report/render/plots.hpp"

namespace beliefbench::report {

struct Range {
  double low = 0;
  double high = 0;
};

// Both throw InputError if the axis is logarithmic and no value is above 0.
Range x_range(const Panel& panel);
// Neither the noisy first rounds nor a far-off baseline may squash the lines that matter.
Range y_range(const Panel& panel);

// All but the baselines that lie off the scale.
std::vector<const Trace*> visible_traces(const Panel& panel);

}  // namespace beliefbench::report
