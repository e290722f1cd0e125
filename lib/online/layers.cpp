#include "online/layers.hpp"

#include <algorithm>

#include "kernels/vector_ops.hpp"

namespace beliefbench::online {

void PendingUpdate::hold(Row x, std::span<const float> descent, float rate) {
  waiting = true;
  indices.assign(x.indices.begin(), x.indices.end());
  values.assign(x.values.begin(), x.values.end());
  step.resize(descent.size());
  kernels::scale(rate, descent, step);
}

bool PendingUpdate::fits(Row x) const { return waiting && std::ranges::equal(indices, x.indices); }

}  // namespace beliefbench::online
