// A mean and a spread for each weight, moved by the diagonal belief flow.
#include <algorithm>
#include <utility>

#include "kernels/diagonal_flow.hpp"
#include "kernels/sparse_rows.hpp"
#include "kernels/vector_ops.hpp"
#include "learners/network/layers.hpp"
#include "learners/weights.hpp"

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

class DiagonalFlowLayers final : public Layers {
 public:
  DiagonalFlowLayers(const std::vector<std::size_t>& outputs, const Options& options,
                     const Rng& rng)
      : layers_(outputs.size()),
        prior_std_(options.single("prior-std")),
        mean_std_(outputs.size(), {options, "mean-std"}),
        non_expansive_(options.flag("non-expansive")),
        rng_(rng) {
    for (std::size_t l = 0; l < outputs.size(); ++l) {
      layers_[l].outputs = outputs[l];
      if (l > 0) grow(l, outputs[l - 1] + 1);
    }
  }

  void widen(std::size_t inputs) override { grow(0, inputs); }

  void forward(std::size_t layer, Row x, std::span<float> out) override {
    Layer& own = layers_[layer];
    if (own.pending.fits(x)) {
      own.pending.waiting = false;
      kernels::flow_then_draw(belief(own), own.pending.values, own.pending.step, x, rng_, out);
      return;
    }
    flush(own);
    own.draws.reshape(x.values.size() + 1, out.size());
    kernels::draw_and_multiply(belief(own), x, rng_, out);
  }

  void backward(std::size_t layer, Row x, std::span<const float> delta, float rate,
                std::span<float> input_delta) override {
    Layer& own = layers_[layer];
    kernels::drawn_row_dots(belief(own), x.indices.first(input_delta.size()), delta, input_delta);
    own.pending.hold(x, delta, rate);
  }

  void mean_forward(std::size_t layer, Row x, std::span<float> out) override {
    flush(layers_[layer]);
    kernels::add_row_product(x, belief(layers_[layer]).mean, out);
  }

  void variance_forward(std::size_t layer, Row x, std::span<float> out) override {
    flush(layers_[layer]);
    kernels::add_squared_row_product(x, belief(layers_[layer]).spread, out);
  }

  std::optional<double> mean_spread() override {
    double sum = 0;
    double count = 0;
    for (Layer& own : layers_) {
      flush(own);
      const MatrixView spread = belief(own).spread.col_range(0, own.outputs);
      for (std::size_t i = 0; i < spread.rows; ++i)
        sum += mean_of(spread.row(i)) * static_cast<double>(spread.cols);
      count += static_cast<double>(spread.rows * spread.cols);
    }
    return sum / count;
  }

  void transfer(Archive& archive) override {
    archive(rng_, std::span(mean_std_));
    for (Layer& own : layers_) {
      flush(own);
      archive(std::span(own.mean), std::span(own.spread));
    }
  }

 private:
  struct Layer {
    std::size_t outputs = 0;
    Floats mean;
    Floats spread;
    Matrix draws;
    PendingUpdate pending;
  };

  kernels::LayerBelief belief(Layer& own) const {
    const std::size_t cols = whole_lines(own.outputs);
    const std::size_t rows = own.mean.size() / cols;
    return {{own.mean.data(), rows, cols, cols},
            {own.spread.data(), rows, cols, cols},
            own.draws.view(),
            non_expansive_};
  }

  void flush(Layer& own) const {
    if (std::exchange(own.pending.waiting, false))
      kernels::flow_layer(belief(own), own.pending.row(), own.pending.step);
  }

  void grow(std::size_t layer, std::size_t inputs) {
    Layer& own = layers_[layer];
    grow_with_normals(own.mean, inputs * whole_lines(own.outputs), mean_std_[layer](inputs),
                      rng_.fork("weights").fork(layer));
    own.spread.resize(own.mean.size(), prior_std_);
  }

  std::vector<Layer> layers_;
  float prior_std_;
  std::vector<InitialStd> mean_std_;
  bool non_expansive_;
  Rng rng_;
};

}  // namespace

std::unique_ptr<Layers> make_diagonal_flow_layers(const std::vector<std::size_t>& outputs,
                                                  const Options& options, const Rng& rng) {
  return std::make_unique<DiagonalFlowLayers>(outputs, options, rng);
}

}  // namespace beliefbench::learners
