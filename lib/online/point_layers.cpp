// One value for each weight: SGD, dropout and Langevin.
#include <optional>
#include <utility>

#include "kernels/sparse_rows.hpp"
#include "online/layers.hpp"
#include "online/lazy_noise.hpp"
#include "online/settings.hpp"

namespace beliefbench::online {
namespace {

class PointLayers final : public Layers {
 public:
  PointLayers(const std::vector<std::size_t>& outputs, const Options& options, const Rng& rng)
      : layers_(outputs.size()),
        initial_std_(outputs.size(), {options, "prior-std"}),
        initial_(rng.fork("weights")) {
    for (std::size_t l = 0; l < outputs.size(); ++l) {
      layers_[l].cols = padded(outputs[l]);
      if (options.has("temperature")) {
        layers_[l].noise.emplace(options.real("temperature"), rng.fork("noise").fork(l));
      }
      if (l > 0) grow(l, outputs[l - 1] + 1);
    }
  }

  void widen(std::size_t inputs) override { grow(0, inputs); }

  void forward(std::size_t layer, Row x, std::span<float> out) override {
    Layer& own = layers_[layer];
    if (!own.pending.fits(x)) return mean_forward(layer, x, out);
    if (own.noise) own.noise->pay(x, own.view());
    own.pending.waiting = false;
    own.backwards = !own.backwards;
    kernels::add_outer_then_product(own.pending.values, own.pending.step, x, own.backwards,
                                    own.view(), out);
  }

  void backward(std::size_t layer, Row x, std::span<const float> descent, float rate,
                std::span<float> input_descent) override {
    Layer& own = layers_[layer];
    kernels::row_dots(x.indices.first(input_descent.size()), own.view(), descent, input_descent);
    own.pending.hold(x, descent, rate);
    if (own.noise) own.noise->accrue(rate);
  }

  void mean_forward(std::size_t layer, Row x, std::span<float> out) override {
    Layer& own = layers_[layer];
    if (std::exchange(own.pending.waiting, false))
      kernels::add_outer(own.pending.row(), own.pending.step, own.view());
    if (own.noise) own.noise->pay(x, own.view());
    kernels::add_row_product(x, own.view(), out);
  }

 private:
  struct Layer {
    std::optional<LazyNoise> noise;
    std::size_t cols = 0;
    Floats weights;
    PendingUpdate pending;
    bool backwards = false;

    MatrixView view() { return {weights.data(), weights.size() / cols, cols, cols}; }
  };

  void grow(std::size_t layer, std::size_t inputs) {
    Layer& own = layers_[layer];
    grow_with_normals(own.weights, inputs * own.cols, initial_std_[layer](inputs),
                      initial_.fork(layer));
    if (own.noise) own.noise->widen(inputs);
  }

  std::vector<Layer> layers_;
  std::vector<InitialStd> initial_std_;
  Rng initial_;
};

}  // namespace

std::unique_ptr<Layers> make_point_layers(const std::vector<std::size_t>& outputs,
                                          const Options& options, const Rng& rng) {
  return std::make_unique<PointLayers>(outputs, options, rng);
}

}  // namespace beliefbench::online
