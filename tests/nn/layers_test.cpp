// Each layer's backward pass against finite differences, and its forward pass against its formula.
#include "kernels/vector_ops.hpp"
#include "nn/adam.hpp"
#include "nn/character_encoder.hpp"
#include "nn/matching.hpp"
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

TEST_CASE("the character_encoder's gradient matches finite differences") {
  Layout layout;
  CharacterEncoder character_encoder(layout, 3, 4);
  Rng rng(2);
  Floats weights = normals(layout.size(), rng, 0.5F);
  const data::Vocabulary vocabulary{{"cat", "extraordinarily", "extraordinary", "naïve", "naéve"},
                                    {}};
  const Matrix d_out = normal_matrix(5, 4, rng);
  ConstMatrixView out;
  const auto loss = [&] {
    out = character_encoder.forward(weights, vocabulary, first_indices(5), true);
    return kernels::dot({out.data, 20}, d_out.flat());
  };
  loss();
  CHECK(largest_gap(out.row(1), out.row(2)) == 0);  // Ten characters count.
  CHECK(largest_gap(out.row(3), out.row(4)) == 0);  // All beyond ASCII are alike.
  CHECK(largest_gap(out.row(0), out.row(1)) > 0);
  Floats gradient(layout.size());
  character_encoder.backward(weights, d_out.view(), {gradient, {}});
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

TEST_CASE("Adam skips the inputs that have not occurred, and no weight differs") {
  Rng rng(1);
  data::FeatureRows rows{.features = 2000, .indices = {}, .values = {}};
  for (std::size_t r = 0; r < 400; ++r) {
    for (std::uint32_t part = 0; part < 4; ++part) {
      rows.indices.push_back(500 * part + static_cast<std::uint32_t>(rng.below(500)));
      rows.values.push_back(static_cast<float>(rng.uniform()));
    }
    rows.offsets.push_back(rows.values.size());
  }
  const data::Inputs inputs = rows;
  const auto slope = [](std::size_t, ConstMatrixView features, MatrixView d_features) {
    for (std::size_t r = 0; r < features.rows; ++r) copy_floats(features.row(r), &d_features(r, 0));
  };
  Model skipping(make_mlp(2000, {9, 4}), Rng(0), 1);
  const Floats anchor(skipping.weights().begin(), skipping.weights().end());
  const Floats strength(anchor.size(), 0.1F);
  Floats expected = anchor;
  Adam sparse;
  Adam dense;
  for (const std::size_t size : {3, 8, 300, 5, 130, 2, 2}) {
    std::vector<std::uint32_t> batch(size);
    for (std::uint32_t& row : batch) row = static_cast<std::uint32_t>(rng.below(400));
    // A new model has nothing left of an earlier gradient.
    Model fresh(make_mlp(2000, {9, 4}), Rng(0), 1);
    std::ranges::copy(expected, fresh.weights().begin());
    dense.step(0.01F, fresh.gradient({inputs, batch}, rng, slope), expected, {strength, anchor});
    sparse.step(0.01F, skipping.gradient({inputs, batch}, rng, slope), skipping,
                {strength, anchor});
    REQUIRE(std::ranges::equal(skipping.weights(), expected));
  }
  CHECK(expected != anchor);
}

}  // namespace beliefbench::nn
