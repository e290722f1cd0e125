// BiMPM (Wang, Hamza and Florian 2017), up to the layer before its softmax. Both sentences share
// all weights. Each word is its frozen vector beside its spelling; a context BiLSTM reads the
// words; each direction is matched against the other sentence; an aggregation BiLSTM reads the
// matches; and its four final states pass through one tanh layer.
#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/activations.hpp"
#include "kernels/vector_ops.hpp"
#include "nn/character_encoder.hpp"
#include "nn/encoder.hpp"
#include "nn/matching.hpp"

namespace beliefbench::nn {
namespace {

// Numbers the distinct words that it is shown. Those before a call to forget() count as new.
class WordTypes {
 public:
  void clear(std::size_t vocabulary_size) {
    words_.clear();
    numbers_.resize(std::max(numbers_.size(), vocabulary_size));
    first_remembered_ = 0;
  }
  void forget() { first_remembered_ = words_.size(); }
  std::uint32_t number(std::uint32_t word) {
    std::uint32_t& known = numbers_[word];
    if (known < first_remembered_ || known >= words_.size() || words_[known] != word) {
      known = static_cast<std::uint32_t>(words_.size());
      words_.push_back(word);
    }
    return known;
  }
  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }

 private:
  std::vector<std::uint32_t> words_;
  std::vector<std::uint32_t> numbers_;
  std::size_t first_remembered_ = 0;
};

class Bimpm final : public Encoder {
 public:
  explicit Bimpm(const BimpmShape& shape)
      : shape_(shape),
        character_encoder_(layout_, shape.letter_width, shape.spelling),
        context_(both_ways<Lstm>(word_size(), shape.hidden)),
        matching_(both_ways<Matching>(shape.hidden, shape.perspectives)),
        aggregation_(both_ways<Lstm>(2 * matching_[0].outputs(), shape.hidden)),
        top_(layout_, 4 * shape.hidden, 2 * shape.hidden) {}

  [[nodiscard]] std::unique_ptr<Encoder> twin() const override { return make_bimpm(shape_); }
  [[nodiscard]] std::size_t features() const override { return top_.outputs(); }
  [[nodiscard]] float dropout_rate() const override { return shape_.dropout; }
  [[nodiscard]] std::size_t shard_size() const override { return 15; }

  [[nodiscard]] Floats initial_weights(Rng rng) const override {
    Floats weights(layout_.size());
    character_encoder_.initialise(weights, rng);
    for (const std::size_t way : ways) {
      context_[way].initialise(weights, rng);
      matching_[way].initialise(weights, rng);
      aggregation_[way].initialise(weights, rng);
    }
    top_.initialise(weights, top_.inputs(), rng);
    return weights;
  }

  // Without dropout a word's share of the context gates is the same wherever it stands, so it is
  // computed once for each distinct word.
  void encode(std::span<const float> weights, Batch batch, MatrixView out) override {
    const auto& text = std::get<data::SentencePairs>(batch.inputs);
    types_.clear(text.vocabulary->words.size());
    pack(batch, false);
    project_types(weights, *text.vocabulary);

    // Pairs of similar length end together, so each step's product has many rows.
    std::vector<std::size_t> order(batch.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t k) {
      return std::max(sentences_.length(2 * k), sentences_.length(2 * k + 1));
    });
    constexpr std::size_t chunk = 12;
    std::array<std::uint32_t, chunk> rows{};
    for (std::size_t first = 0; first < order.size(); first += chunk) {
      const std::size_t count = std::min(chunk, order.size() - first);
      for (std::size_t k = 0; k < count; ++k) rows[k] = batch.rows[order[first + k]];
      pack({batch.inputs, std::span(rows).first(count)}, false);
      states_.reshape(sentences_.rows(), 2 * shape_.hidden);
      for (const std::size_t way : ways) {
        context_[way].forward_projected(weights, half(projected_, way), type_of_, sentences_,
                                        half(states_, way));
      }
      match_and_aggregate(weights, false, nullptr);
      for (std::size_t k = 0; k < count; ++k)
        copy_floats(features_.row(k), &out(order[first + k], 0));
    }
  }

  ConstMatrixView forward(std::span<const float> weights, Batch batch, Pass pass) override {
    const data::Vocabulary& vocabulary = *std::get<data::SentencePairs>(batch.inputs).vocabulary;
    types_.clear(vocabulary.words.size());
    pack(batch, pass.squared);
    const ConstMatrixView spellings =
        character_encoder_.forward(weights, vocabulary, types_.words(), true);
    words_.reshape(sentences_.rows(), word_size());
    for (std::size_t row = 0; row < words_.rows(); ++row) {
      write_word(vocabulary, types_.words()[type_of_[row]], spellings.row(type_of_[row]), row);
    }
    word_dropout_.forward(shape_.dropout, pass.dropout, words_.view());
    states_.reshape(sentences_.rows(), 2 * shape_.hidden);
    for (const std::size_t way : ways)
      context_[way].forward(weights, words_.view(), sentences_, true, half(states_, way));
    match_and_aggregate(weights, true, pass.dropout);
    return features_.view();
  }

  void backward(std::span<const float> weights, Batch batch, MatrixView d_features,
                std::span<float> flat) override {
    const std::size_t rows = sentences_.rows();
    const Gradient by_word{flat, word_starts_};
    for (std::size_t r = 0; r < batch.size(); ++r)
      kernels::activate_backward(kernels::Activation::tanh, features_.row(r), d_features.row(r));
    top_.add_gradient({flat, pair_starts_}, finals_.view(), d_features);
    top_.backward(weights, d_features, d_finals_.reshape(batch.size(), top_.inputs()));
    final_dropout_.backward(d_finals_.view());

    d_matches_.zeros(rows, matches_.cols());
    for (const std::size_t way : ways) {
      const MatrixView d_aggregated = aggregated_.zeros(rows, shape_.hidden);
      for (std::size_t s = 0; s < sentences_.count(); ++s) {
        copy_floats(final_state(d_finals_, s, way),
                    &d_aggregated(aggregation_[way].final_row(sentences_, s), 0));
      }
      aggregation_[way].backward(weights, matches_.view(), sentences_, d_aggregated, by_word,
                                 d_matches_.view());
    }
    match_dropout_.backward(d_matches_.view());

    d_states_.zeros(rows, states_.cols());
    for (const std::size_t way : ways) {
      matching_[way].backward(weights, half(states_, way), sentences_, half(d_matches_, way),
                              by_word, half(d_states_, way));
    }
    state_dropout_.backward(d_states_.view());

    d_spellings_.zeros(rows, shape_.spelling);  // The word vectors are frozen.
    for (const std::size_t way : ways) {
      context_[way].backward(weights, words_.view(), sentences_, half(d_states_, way), by_word,
                             d_spellings_.view());
    }
    word_dropout_.backward(d_spellings_.view());
    d_types_.zeros(types_.words().size(), shape_.spelling);
    for (std::size_t row = 0; row < rows; ++row)
      kernels::add_scaled(1, d_spellings_.row(row), d_types_.row(type_of_[row]));
    character_encoder_.backward(weights, d_types_.view(), {flat, type_starts_});
  }

 private:
  static constexpr std::array<std::size_t, 2> ways{0, 1};  // Left to right, right to left.

  template <class Layer>
  std::array<Layer, 2> both_ways(std::size_t inputs, std::size_t size) {
    return {Layer(layout_, inputs, size, false), Layer(layout_, inputs, size, true)};
  }
  static MatrixView half(Matrix& both, std::size_t way) {
    return both.view().col_range(way * both.cols() / 2, both.cols() / 2);
  }
  [[nodiscard]] std::size_t word_size() const { return shape_.word_width + shape_.spelling; }
  std::span<float> final_state(Matrix& finals, std::size_t sentence, std::size_t way) const {
    return finals.flat().subspan((2 * sentence + way) * shape_.hidden, shape_.hidden);
  }

  // Lays the batch's words out in rows. A word is spelt once for the batch, or, where examples'
  // gradients must stay apart, once for each pair.
  void pack(Batch batch, bool apart) {
    sentences_.clear();
    type_of_.clear();
    for (auto* starts : {&pair_starts_, &word_starts_, &type_starts_})
      starts->assign(apart ? 1 : 0, 0);
    for (const std::uint32_t row : batch.rows) {
      for (const data::Sentence& sentence :
           std::get<data::SentencePairs>(batch.inputs).pairs[row]) {
        sentences_.add(sentence.size());
        for (const std::uint32_t word : sentence) type_of_.push_back(types_.number(word));
      }
      if (!apart) continue;
      types_.forget();
      pair_starts_.push_back(pair_starts_.size());
      word_starts_.push_back(sentences_.rows());
      type_starts_.push_back(types_.words().size());
    }
  }

  void write_word(const data::Vocabulary& vocabulary, std::uint32_t word,
                  std::span<const float> spelling, std::size_t row) {
    copy_floats(spelling, copy_floats(vocabulary.vectors.row(word), &words_(row, 0)));
  }

  void project_types(std::span<const float> weights, const data::Vocabulary& vocabulary) {
    constexpr std::size_t chunk = 96;
    const std::span<const std::uint32_t> all = types_.words();
    projected_.reshape(all.size(), 2 * context_[0].input().outputs());
    for (std::size_t first = 0; first < all.size(); first += chunk) {
      const auto some = all.subspan(first, std::min(chunk, all.size() - first));
      const ConstMatrixView spellings =
          character_encoder_.forward(weights, vocabulary, some, false);
      words_.reshape(some.size(), word_size());
      for (std::size_t k = 0; k < some.size(); ++k)
        write_word(vocabulary, some[k], spellings.row(k), k);
      for (const std::size_t way : ways) {
        context_[way].input().forward(weights, words_.view(),
                                      half(projected_, way).row_range(first, some.size()));
      }
    }
  }

  // From states_ to features_.
  void match_and_aggregate(std::span<const float> weights, bool keep_trace, Rng* dropout) {
    state_dropout_.forward(shape_.dropout, dropout, states_.view());
    matches_.reshape(sentences_.rows(), 2 * matching_[0].outputs());
    for (const std::size_t way : ways)
      matching_[way].forward(weights, half(states_, way), sentences_, keep_trace,
                             half(matches_, way));
    match_dropout_.forward(shape_.dropout, dropout, matches_.view());

    finals_.reshape(sentences_.count() / 2, top_.inputs());
    for (const std::size_t way : ways) {
      aggregation_[way].forward(weights, matches_.view(), sentences_, keep_trace,
                                aggregated_.reshape(sentences_.rows(), shape_.hidden));
      for (std::size_t s = 0; s < sentences_.count(); ++s) {
        copy_floats(aggregated_.row(aggregation_[way].final_row(sentences_, s)),
                    final_state(finals_, s, way).data());
      }
    }
    final_dropout_.forward(shape_.dropout, dropout, finals_.view());
    top_.forward(weights, finals_.view(), features_.reshape(finals_.rows(), features()));
    kernels::activate(kernels::Activation::tanh, features_.flat());
  }

  BimpmShape shape_;
  Layout layout_;
  CharacterEncoder character_encoder_;
  std::array<Lstm, 2> context_;
  std::array<Matching, 2> matching_;
  std::array<Lstm, 2> aggregation_;
  Affine top_;

  Sequences sentences_;
  WordTypes types_;
  std::vector<std::uint32_t> type_of_;  // For each row.
  // Where each pair starts among pairs, words and types; empty unless the pass is squared.
  std::vector<std::size_t> pair_starts_;
  std::vector<std::size_t> word_starts_;
  std::vector<std::size_t> type_starts_;
  Dropout word_dropout_, state_dropout_, match_dropout_, final_dropout_;
  Matrix projected_, words_, states_, matches_, aggregated_, finals_, features_;
  Matrix d_finals_, d_matches_, d_states_, d_spellings_, d_types_;
};

}  // namespace

std::unique_ptr<Encoder> make_bimpm(const BimpmShape& shape) {
  return std::make_unique<Bimpm>(shape);
}

}  // namespace beliefbench::nn
