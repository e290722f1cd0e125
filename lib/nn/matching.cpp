// The matching layer's forward pass.
#include "nn/matching.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/cosines.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::nn {

void Matching::initialise(std::span<float> weights, Rng& rng) const {
  const std::span<float> own = weights.subspan(weights_.offset, weights_.rows * weights_.cols);
  rng.fill_normal(own);
  kernels::scale(std::sqrt(2 / static_cast<float>(weights_.cols)), own, own);
}

std::size_t Matching::partner(const Trace& trace, Strategy strategy, std::size_t word) const {
  if (strategy == max_attentive) return trace.most_similar[word];
  if (word < trace.first) return reversed_ ? trace.first : trace.norms.rows() - 1;
  return reversed_ ? 0 : trace.first - 1;
}

std::array<ConstMatrixView, 2> Matching::partners(const Trace& trace, ConstMatrixView states,
                                                  Strategy strategy) {
  if (strategy == attentive) return {trace.attended.view(), trace.attended_norms.view()};
  partner_states_.reshape(states.rows, states.cols);
  partner_norms_.reshape(states.rows, perspectives_);
  for (std::size_t word = 0; word < states.rows; ++word) {
    const std::size_t other = partner(trace, strategy, word);
    copy_floats(states.row(other), &partner_states_(word, 0));
    copy_floats(columns(trace.norms.view(), strategy).row(other), &partner_norms_(word, 0));
  }
  return {partner_states_.view(), partner_norms_.view()};
}

void Matching::attend(ConstMatrixView states, Trace& trace) {
  const std::size_t n = trace.first;
  const std::size_t m = states.rows - n;
  const ConstMatrixView p = states.row_range(0, n);
  const ConstMatrixView q = states.row_range(n, m);
  const std::span<float> norms = trace.plain_norms.reshape(1, states.rows).row(0);
  for (std::size_t word = 0; word < states.rows; ++word)
    norms[word] = static_cast<float>(kernels::dot(states.row(word), states.row(word)));
  kernels::inverse_norms(norms);

  kernels::transpose(q, transposed_.reshape(states.cols, m));
  const MatrixView attention = trace.attention.reshape(n, m);
  kernels::multiply(p, transposed_.view(), attention);
  std::vector<std::size_t>& best = trace.most_similar;
  best.assign(states.rows, 0);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < m; ++j) {
      attention(i, j) *= norms[i] * norms[n + j];
      best[i] = attention(i, j) > attention(i, best[i]) ? j : best[i];
      best[n + j] = attention(i, j) > attention(best[n + j], j) ? i : best[n + j];
    }
    best[i] += n;
  }

  const MatrixView attended = trace.attended.reshape(states.rows, states.cols);
  kernels::multiply(attention, q, attended.row_range(0, n));
  kernels::multiply_transposed(attention, p, attended.row_range(n, m), kernels::Into::assign);
  kernels::product(attended, attended, products_.reshape(states.rows, states.cols));
  kernels::multiply(products_.view(), columns(squared_transposed_.view(), attentive),
                    trace.attended_norms.reshape(states.rows, perspectives_));
  kernels::inverse_norms(trace.attended_norms.flat());
}

// The cosine of words i and j serves both sentences, and only the winners are kept.
void Matching::pool(ConstMatrixView states, Trace& trace) {
  const std::size_t n = trace.first;
  const std::size_t m = states.rows - n;
  const MatrixView best = columns(trace.cosines.view(), max_pooling);
  const MatrixView winners = trace.winners.zeros(states.rows, perspectives_);
  const ConstMatrixView norms = columns(trace.norms.view(), max_pooling);
  for (std::size_t word = 0; word < states.rows; ++word) std::ranges::fill(best.row(word), -2);
  const kernels::Maxima second{best.row_range(n, m), winners.row_range(n, m)};
  // Several i at once fill the product's tiles, while the rows still fit in the cache.
  const std::size_t group = std::max<std::size_t>(1, 48 / m);
  for (std::size_t first = 0; first < n; first += group) {
    const std::size_t count = std::min(group, n - first);
    const MatrixView products = products_.reshape(count * m, states.cols);
    for (std::size_t k = 0; k < count; ++k) {
      kernels::product(kernels::repeated(states.row(first + k), m), states.row_range(n, m),
                       products.row_range(k * m, m));
    }
    const MatrixView dots = dots_.reshape(count * m, perspectives_);
    kernels::multiply(products, columns(squared_transposed_.view(), max_pooling), dots);
    for (std::size_t i = first; i < first + count; ++i) {
      kernels::offer_cosines(dots.row_range((i - first) * m, m), norms.row(i),
                             norms.row_range(n, m), i,
                             {best.row_range(i, 1), winners.row_range(i, 1)}, second);
    }
  }
}

void Matching::forward_pair(ConstMatrixView states, Trace& trace) {
  kernels::product(states, states, trace.squares.reshape(states.rows, states.cols));
  kernels::multiply(trace.squares.view(), squared_transposed_.view(),
                    trace.norms.reshape(states.rows, outputs()));
  kernels::inverse_norms(trace.norms.flat());
  trace.cosines.reshape(states.rows, outputs());
  attend(states, trace);
  pool(states, trace);
  for (const Strategy strategy : {full, attentive, max_attentive}) {
    const auto [others, other_norms] = partners(trace, states, strategy);
    const MatrixView cosines = columns(trace.cosines.view(), strategy);
    kernels::product(states, others, products_.reshape(states.rows, states.cols));
    kernels::multiply(products_.view(), columns(squared_transposed_.view(), strategy), cosines);
    kernels::product(cosines, columns(trace.norms.view(), strategy), cosines);
    kernels::product(cosines, other_norms, cosines);
  }
}

void Matching::forward(std::span<const float> weights, ConstMatrixView states,
                       const Sequences& sentences, bool keep_trace, MatrixView out) {
  kernels::product(weights_.in(weights), weights_.in(weights),
                   squared_.reshape(outputs(), states.cols));
  kernels::transpose(squared_.view(), squared_transposed_.reshape(states.cols, outputs()));
  const std::size_t pairs = sentences.count() / 2;
  traces_.resize(std::max(traces_.size(), keep_trace ? pairs : 1));
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    Trace& trace = traces_[keep_trace ? pair : 0];
    const std::size_t start = sentences.start(2 * pair);
    const std::size_t words = sentences.start(2 * pair + 2) - start;
    trace.first = sentences.length(2 * pair);
    forward_pair(states.row_range(start, words), trace);
    for (std::size_t word = 0; word < words; ++word)
      copy_floats(trace.cosines.row(word), &out(start + word, 0));
  }
}

}  // namespace beliefbench::nn
