// The MLP encoder. Its first layer reads sparse rows; the others are dense products.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/row_reader.hpp"
#include "kernels/activations.hpp"
#include "kernels/sparse_rows.hpp"
#include "kernels/vector_ops.hpp"
#include "nn/affine.hpp"
#include "nn/encoder.hpp"

namespace beliefbench::nn {
namespace {

// A batch of sparse rows, transposed by a counting sort.
class SparseColumns {
 public:
  void assign(data::RowReader& reader, Batch batch, std::size_t columns, bool squared) {
    starts_.assign(columns + 2, 0);
    for (const std::uint32_t row : batch.rows) {
      for (const std::size_t column : reader.read(batch.inputs, row).indices) ++starts_[column + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    examples_.resize(starts_.back());
    values_.resize(starts_.back());
    for (std::uint32_t example = 0; example < batch.size(); ++example) {
      const Row x = reader.read(batch.inputs, batch.rows[example]);
      for (std::size_t k = 0; k < x.values.size(); ++k) {
        const std::size_t at = starts_[x.indices[k] + 1]++;
        examples_[at] = example;
        values_[at] = squared ? x.values[k] * x.values[k] : x.values[k];
      }
    }
  }

  // The examples that have this input, and their values.
  [[nodiscard]] Row column(std::size_t input) const {
    const std::size_t count = starts_[input + 1] - starts_[input];
    return {std::span(examples_).subspan(starts_[input], count),
            std::span(values_).subspan(starts_[input], count)};
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> examples_;
  std::vector<float> values_;
};

class Mlp final : public Encoder {
 public:
  Mlp(std::size_t inputs, const std::vector<std::size_t>& sizes)
      : sizes_(sizes), outputs_(sizes.size()), d_outputs_(sizes.size()) {
    for (const std::size_t size : sizes) {
      layers_.emplace_back(layout_, inputs, size);
      inputs = size;
    }
  }

  [[nodiscard]] std::unique_ptr<Encoder> twin() const override {
    return std::make_unique<Mlp>(layers_[0].inputs(), sizes_);
  }
  [[nodiscard]] std::size_t features() const override { return sizes_.back(); }
  [[nodiscard]] float dropout_rate() const override { return 0; }
  [[nodiscard]] std::size_t shard_size() const override { return 128; }

  [[nodiscard]] Floats initial_weights(Rng rng) const override {
    Floats weights(layout_.size());
    // He et al. (2015). Smaller weights give features so alike that the first phase learns little.
    for (const Affine& layer : layers_) {
      const float fan = static_cast<float>(layer.inputs() + 1);
      layer.matrix().initialise(weights, std::sqrt(6 / fan), rng);
      layer.bias().initialise(weights, std::sqrt(1 / fan), rng);
    }
    return weights;
  }

  void encode(std::span<const float> weights, Batch batch, MatrixView out) override {
    constexpr std::size_t chunk = 96;
    for (std::size_t first = 0; first < batch.size(); first += chunk) {
      const ConstMatrixView encoded = forward(weights, batch.part(first, chunk), {});
      for (std::size_t r = 0; r < encoded.rows; ++r)
        std::ranges::copy(encoded.row(r), &out(first + r, 0));
    }
  }

  ConstMatrixView forward(std::span<const float> weights, Batch batch, Pass pass) override {
    squared_ = pass.squared;
    for (std::size_t l = 0; l < layers_.size(); ++l) {
      const MatrixView out = outputs_[l].reshape(batch.size(), sizes_[l]);
      if (l > 0) {
        layers_[l].forward(weights, outputs_[l - 1].view(), out);
      } else {
        for (std::size_t r = 0; r < batch.size(); ++r) {
          std::ranges::copy(layers_[0].bias().in(weights).row(0), &out(r, 0));
          kernels::add_row_product(reader_.read(batch.inputs, batch.rows[r]),
                                   layers_[0].matrix().in(weights), out.row(r));
        }
      }
      kernels::activate(activation(l), outputs_[l].flat());
    }
    return outputs_.back().view();
  }

  void backward(std::span<const float> weights, Batch batch, MatrixView d_features,
                std::span<float> flat) override {
    // Each weight is used once an example, so its gradient's square is input^2 delta^2.
    const Gradient gradient{flat, {}};
    MatrixView d_out = d_features;
    for (std::size_t l = layers_.size() - 1;; --l) {
      for (std::size_t r = 0; r < d_out.rows; ++r)
        kernels::activate_backward(activation(l), outputs_[l].row(r), d_out.row(r));
      if (l == 0) break;
      const MatrixView d_below = d_outputs_[l - 1].reshape(batch.size(), sizes_[l - 1]);
      layers_[l].backward(weights, d_out, d_below);
      layers_[l].add_gradient(gradient, factor(outputs_[l - 1].view(), squared_input_),
                              factor(d_out, squared_delta_));
      d_out = d_below;
    }
    const ConstMatrixView delta = factor(d_out, squared_delta_);
    layers_[0].add_bias_gradient(gradient, delta);
    // An input's row of the gradient is summed in registers over the examples that have it.
    by_input_.assign(reader_, batch, layers_[0].inputs(), squared_);
    for (std::size_t input = 0; input < layers_[0].inputs(); ++input) {
      const Row examples = by_input_.column(input);
      if (!examples.values.empty())
        kernels::add_row_product(examples, delta, layers_[0].matrix().in(flat).row(input));
    }
  }

 private:
  [[nodiscard]] kernels::Activation activation(std::size_t layer) const {
    return layer + 1 < layers_.size() ? kernels::Activation::relu : kernels::Activation::tanh;
  }

  // `values`, or in a squared pass their squares.
  ConstMatrixView factor(ConstMatrixView values, Matrix& squares) const {
    if (!squared_) return values;
    kernels::product(values, values, squares.reshape(values.rows, values.cols));
    return squares.view();
  }

  std::vector<std::size_t> sizes_;
  Layout layout_;
  std::vector<Affine> layers_;
  data::RowReader reader_;
  SparseColumns by_input_;
  bool squared_ = false;
  std::vector<Matrix> outputs_;
  std::vector<Matrix> d_outputs_;
  Matrix squared_input_;
  Matrix squared_delta_;
};

}  // namespace

std::unique_ptr<Encoder> make_mlp(const data::Inputs& inputs,
                                  const std::vector<std::size_t>& sizes) {
  return std::make_unique<Mlp>(data::RowReader::features(inputs), sizes);
}

}  // namespace beliefbench::nn
