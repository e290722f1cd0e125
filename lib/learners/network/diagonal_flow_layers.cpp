// A mean and a spread for each weight, moved by the diagonal belief flow.
#include <algorithm>
#include <utility>

#include "kernels/vector_ops.hpp"
#include "learners/network/gaussian_layers.hpp"

namespace beliefbench::learners {
namespace {

// An update that waits for the layer's next forward pass. If that has the same non-zero inputs,
// as dense data always does, one pass over the weights serves both.
struct PendingUpdate {
  bool waiting = false;
  std::vector<std::uint32_t> indices;
  std::vector<float> values;
  Floats step;

  void hold(Row x, std::span<const float> delta, float rate) {
    waiting = true;
    indices.assign(x.indices.begin(), x.indices.end());
    values.assign(x.values.begin(), x.values.end());
    step.resize(delta.size());
    kernels::scale(rate, delta, step);
  }
  [[nodiscard]] bool fits(Row x) const { return waiting && std::ranges::equal(indices, x.indices); }
  [[nodiscard]] Row row() const { return {indices, values}; }
};

class DiagonalFlowLayers final : public GaussianLayers {
 public:
  DiagonalFlowLayers(const std::vector<std::size_t>& outputs, const Options& options,
                     const Rng& rng)
      : GaussianLayers(outputs, options, rng), pending_(outputs.size()) {}

  void forward(std::size_t layer, Row x, std::span<float> out) override {
    PendingUpdate& pending = pending_[layer];
    if (!pending.fits(x)) return GaussianLayers::forward(layer, x, out);
    pending.waiting = false;
    kernels::flow_then_draw(belief(layer), pending.values, pending.step, x, rng(), out);
  }

  void backward(std::size_t layer, Row x, std::span<const float> delta, float rate,
                std::span<float> input_delta) override {
    kernels::drawn_row_dots(belief(layer), x.indices.first(input_delta.size()), delta, input_delta);
    pending_[layer].hold(x, delta, rate);
  }

 private:
  void flush(std::size_t layer) override {
    PendingUpdate& pending = pending_[layer];
    if (std::exchange(pending.waiting, false))
      kernels::flow_layer(belief(layer), pending.row(), pending.step);
  }

  std::vector<PendingUpdate> pending_;
};

}  // namespace

std::unique_ptr<Layers> make_diagonal_flow_layers(const std::vector<std::size_t>& outputs,
                                                  const Options& options, const Rng& rng) {
  return std::make_unique<DiagonalFlowLayers>(outputs, options, rng);
}

}  // namespace beliefbench::learners
