#include <limits>

#include "kernels/activations.hpp"
#include "kernels/adam.hpp"
#include "kernels/diagonal_flow.hpp"
#include "support/numbers.hpp"

namespace beliefbench::kernels {
using namespace testing;

TEST_CASE("activations are accurate everywhere and keep NaN") {
  Floats inputs{-HUGE_VALF, -1e30F, -200, -89, 0, 1e-20F, 89, 200, 1e30F, HUGE_VALF};
  for (int i = -2000; i <= 2000; ++i) inputs.push_back(static_cast<float>(i) / 97);
  const Activation kind = GENERATE(Activation::sigmoid, Activation::tanh);
  std::vector<double> values;
  std::vector<double> slopes;
  for (const double x : inputs) {
    const double y = kind == Activation::tanh ? std::tanh(x) : 1 / (1 + std::exp(-x));
    values.push_back(y);
    slopes.push_back(kind == Activation::tanh ? 1 - y * y : y * (1 - y));
  }
  on_every_target([&] {
    Floats out = inputs;
    activate(kind, out);
    CHECK(largest_gap(out, values) < 2e-7);
    Floats gradient(out.size(), 1);
    activate_backward(kind, out, gradient);
    CHECK(largest_gap(gradient, slopes) < 5e-7);
    out = {std::numeric_limits<float>::quiet_NaN()};
    activate(kind, out);
    CHECK(std::isnan(out[0]));
  });
}

TEST_CASE("ReLU and dropout factors") {
  on_every_target([] {
    Floats out{-2, 0, 3, std::numeric_limits<float>::quiet_NaN()};
    activate(Activation::relu, out);
    CHECK(std::isnan(out[3]));
    out.pop_back();
    CHECK(out == Floats{0, 0, 3});
    Floats gradient{5, 5, 5};
    activate_backward(Activation::relu, out, gradient);
    CHECK(gradient == Floats{0, 0, 5});
    Floats uniform{0.1F, 0.3F, 0.9F};
    dropout_factors(0.2F, uniform);
    CHECK(uniform == Floats{0, 1.25F, 1.25F});
  });
}

TEST_CASE("Adam with a Fisher penalty matches the textbook form") {
  constexpr std::size_t n = 21;
  on_every_target([&] {
    Rng rng(3);
    const Floats anchor = normals(n, rng);
    const Floats strength(n, 2);
    Floats weights = anchor;
    Floats first(n);
    Floats second(n);
    std::vector<double> w(anchor.begin(), anchor.end());
    std::vector<double> m(n);
    std::vector<double> v(n);
    for (int step = 1; step <= 30; ++step) {
      const Floats gradient = normals(n, rng);
      for (std::size_t i = 0; i < n; ++i) {
        const double g = gradient[i] + 2 * (w[i] - anchor[i]);
        m[i] = 0.9 * m[i] + 0.1 * g;
        v[i] = 0.999 * v[i] + 0.001 * g * g;
        w[i] -= 0.05 * m[i] / (1 - std::pow(0.9, step)) /
                (std::sqrt(v[i] / (1 - std::pow(0.999, step))) + 1e-8);
      }
      adam_step(0.05F, step, gradient, {strength, anchor}, first, second, weights);
    }
    CHECK(largest_gap(weights, w) < 2e-6);
  });
}

TEST_CASE("the diagonal flow gives the reference vectors") {
  // From w = (0.3, -0.9, 0.25) to w' = (0.25, -1, 0.25).
  const Floats draws{1, -1.4F, -0.05F};
  const Floats steps{-0.05F, -0.1F, 0};
  const bool non_expansive = GENERATE(false, true);
  on_every_target([&] {
    Floats mean{0.1F, -0.2F, 0.3F};
    Floats spread{0.2F, 0.5F, 1};
    flow_weights(draws, 1, steps, non_expansive, mean, spread);
    CHECK(largest_gap(mean, std::array{0.066191251, non_expansive ? -0.3 : -0.249651935, 0.3}) <
          2e-7);
    CHECK(largest_gap(spread, std::array{0.183808749, non_expansive ? 0.5 : 0.535962903, 1.0}) <
          2e-7);
  });
}

TEST_CASE("a collapsed spread stays at its floor and the mean still takes the step") {
  on_every_target([] {
    Floats mean{1};
    Floats spread{least_spread};
    flow_weights(Floats{-2}, 0.5F, Floats{0.5F}, false, mean, spread);
    CHECK(spread[0] >= least_spread);
    CHECK(spread[0] < 1e-7);
    CHECK_THAT(mean[0], WithinAbs(1.25, 1e-6));
  });
}

TEST_CASE("a layer draws, multiplies and flows as its weights would one by one") {
  constexpr std::size_t n = 48;
  const std::vector<std::uint32_t> indices{0, 1, 4};
  const Floats x{0.5F, -1, 2};
  const bool non_expansive = GENERATE(false, true);
  on_every_target([&] {
    Rng rng(4);
    Matrix mean = normal_matrix(5, n, rng);
    Matrix spread(5, n);
    rng.fill_uniform(spread.flat());
    Matrix draws(4, n);
    const Floats step = normals(n, rng, 0.1F);
    const LayerBelief belief{mean.view(), spread.view(), draws.view(), non_expansive};
    Floats out(n);
    draw_and_multiply(belief, {indices, x}, rng, out);
    Floats dots(3);
    drawn_row_dots(belief, indices, step, dots);

    std::vector<double> expected(n);
    std::vector<double> expected_dots(3);
    Matrix new_mean = mean;
    Matrix new_spread = spread;
    for (std::size_t k = 0; k < 3; ++k) {
      Floats steps(n);
      for (std::size_t j = 0; j < n; ++j) {
        const double weight =
            mean(indices[k], j) + static_cast<double>(spread(indices[k], j)) * draws(k, j);
        expected[j] += x[k] * weight;
        expected_dots[k] += step[j] * weight;
        steps[j] = x[k] * step[j];
      }
      flow_weights(draws.row(k), 1, steps, non_expansive, new_mean.row(indices[k]),
                   new_spread.row(indices[k]));
    }
    CHECK(largest_gap(out, expected) < 1e-6);
    CHECK(largest_gap(dots, expected_dots) < 1e-6);

    // The fused pass is the flow, then a fresh draw.
    Rng twin = rng;
    Floats fused(n);
    flow_then_draw(belief, x, step, {indices, x}, rng, fused);
    CHECK(largest_gap(mean.flat(), new_mean.flat()) < 1e-6);
    CHECK(largest_gap(spread.flat(), new_spread.flat()) < 1e-6);
    out.assign(n, 0);
    draw_and_multiply(belief, {indices, x}, twin, out);
    CHECK(out == fused);
  });
}

}  // namespace beliefbench::kernels
