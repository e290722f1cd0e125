// Each layer's backward pass against finite differences, and its forward pass against its formula.
#include "kernels/vector_ops.hpp"
#include "nn/matching.hpp"
#include "nn/speller.hpp"
#include "support/streams.hpp"

namespace beliefbench::nn {
using namespace testing;
namespace {

Sequences of_lengths(std::initializer_list<std::size_t> lengths) {
  Sequences sequences;
  for (const std::size_t length : lengths) sequences.add(length);
  return sequences;
}

using Vector = std::vector<double>;

double weighted_cosine(std::span<const float> w, const Vector& a, const Vector& b) {
  double ab = 0;
  double aa = 0;
  double bb = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    ab += w[k] * a[k] * w[k] * b[k];
    aa += w[k] * a[k] * w[k] * a[k];
    bb += w[k] * b[k] * w[k] * b[k];
  }
  return ab / std::sqrt(std::max(aa, 1e-6) * std::max(bb, 1e-6));
}

// The four strategies for one word, straight from their definitions.
Vector slow_match(ConstMatrixView w, const Vector& p, const std::vector<Vector>& others,
                  bool reversed) {
  const Floats ones(p.size(), 1);
  Vector attended(p.size());
  for (const Vector& q : others) {
    for (std::size_t k = 0; k < p.size(); ++k) attended[k] += weighted_cosine(ones, p, q) * q[k];
  }
  const Vector& similar = *std::ranges::max_element(
      others, {}, [&](const Vector& q) { return weighted_cosine(ones, p, q); });
  const std::size_t perspectives = w.rows / 4;
  Vector out(w.rows, -2);
  for (std::size_t l = 0; l < perspectives; ++l) {
    out[l] = weighted_cosine(w.row(l), p, reversed ? others.front() : others.back());
    for (const Vector& q : others) {
      out[perspectives + l] =
          std::max(out[perspectives + l], weighted_cosine(w.row(perspectives + l), p, q));
    }
    out[2 * perspectives + l] = weighted_cosine(w.row(2 * perspectives + l), p, attended);
    out[3 * perspectives + l] = weighted_cosine(w.row(3 * perspectives + l), p, similar);
  }
  return out;
}

}  // namespace

TEST_CASE("an LSTM's gradients match finite differences") {
  const bool reversed = GENERATE(false, true);
  on_every_target([&] {
    Layout layout;
    Lstm lstm(layout, 3, 5, reversed);
    const Sequences sequences = of_lengths({2, 4, 1, 4});
    Rng rng(1);
    Floats weights = normals(layout.size(), rng, 0.5F);
    Matrix x = normal_matrix(11, 3, rng);
    const Matrix d_out = normal_matrix(11, 5, rng);
    Matrix out(11, 5);
    const auto loss = [&] {
      lstm.forward(weights, x.view(), sequences, true, out.view());
      return kernels::dot(out.flat(), d_out.flat());
    };
    loss();
    Floats gradient(layout.size());
    Matrix d_x(11, 3);
    lstm.backward(weights, x.view(), sequences, d_out.view(), {gradient, {}}, d_x.view());
    check_gradient(weights, gradient, loss);
    check_gradient(x.flat(), d_x.flat(), loss);
  });
}

TEST_CASE("the speller's gradient matches finite differences") {
  Layout layout;
  Speller speller(layout, 3, 4);
  Rng rng(2);
  Floats weights = normals(layout.size(), rng, 0.5F);
  const data::Vocabulary vocabulary{{"cat", "extraordinarily", "extraordinary", "naïve", "naéve"},
                                    {}};
  const Matrix d_out = normal_matrix(5, 4, rng);
  ConstMatrixView out;
  const auto loss = [&] {
    out = speller.forward(weights, vocabulary, first_indices(5), true);
    return kernels::dot({out.data, 20}, d_out.flat());
  };
  loss();
  CHECK(largest_gap(out.row(1), out.row(2)) == 0);  // Ten characters count.
  CHECK(largest_gap(out.row(3), out.row(4)) == 0);  // All beyond ASCII are alike.
  CHECK(largest_gap(out.row(0), out.row(1)) > 0);
  Floats gradient(layout.size());
  speller.backward(weights, d_out.view(), {gradient, {}});
  check_gradient(weights, gradient, loss);
}

TEST_CASE("matching follows its definition, and its gradients finite differences") {
  const bool reversed = GENERATE(false, true);
  on_every_target([&] {
    Layout layout;
    Matching matching(layout, 9, 3, reversed);
    const Sequences sentences = of_lengths({3, 4, 1, 2});
    Rng rng(3);
    Floats weights = normals(layout.size(), rng);
    Matrix states = normal_matrix(10, 9, rng);
    const Matrix d_out = normal_matrix(10, 12, rng);
    Matrix out(10, 12);
    const auto loss = [&] {
      matching.forward(weights, states.view(), sentences, true, out.view());
      return kernels::dot(out.flat(), d_out.flat());
    };
    loss();
    std::vector<std::vector<Vector>> words(4);
    for (std::size_t s = 0, row = 0; s < 4; ++s) {
      for (; row < sentences.start(s + 1); ++row)
        words[s].emplace_back(states.row(row).begin(), states.row(row).end());
    }
    for (std::size_t s = 0, row = 0; s < 4; ++s) {
      for (const Vector& p : words[s]) {
        CHECK(largest_gap(out.row(row++), slow_match({weights.data(), 12, 9, 9}, p, words[s ^ 1U],
                                                     reversed)) < 1e-6);
      }
    }

    Floats gradient(layout.size());
    Matrix d_states(10, 9);
    matching.backward(weights, states.view(), sentences, d_out.view(), {gradient, {}},
                      d_states.view());
    check_gradient(weights, gradient, loss);
    check_gradient(states.flat(), d_states.flat(), loss);
  });
}

}  // namespace beliefbench::nn
