#include "nn/character_encoder.hpp"

#include <algorithm>

namespace beliefbench::nn {

void CharacterEncoder::initialise(std::span<float> weights, Rng& rng) const {
  table_.initialise(weights, 0.1F, rng);
  lstm_.initialise(weights, rng);
}

ConstMatrixView CharacterEncoder::forward(std::span<const float> weights,
                                          const data::Vocabulary& vocabulary,
                                          std::span<const std::uint32_t> words, bool keep_trace) {
  constexpr std::size_t most_letters = 10;
  sequences_.clear();
  letters_.clear();
  for (const std::uint32_t word : words) {
    for (const char byte : vocabulary.words[word]) {
      const auto code = static_cast<std::uint8_t>(byte);
      const bool continues_character = (code & 0xC0U) == 0x80;
      if (continues_character || letters_.size() == sequences_.rows() + most_letters) continue;
      letters_.push_back(std::min<std::uint8_t>(code, alphabet - 1));
    }
    if (letters_.size() == sequences_.rows()) letters_.push_back(0);
    sequences_.add(letters_.size() - sequences_.rows());
  }

  embedded_.reshape(letters_.size(), table_.cols);
  for (std::size_t i = 0; i < letters_.size(); ++i)
    copy_floats(table_.in(weights).row(letters_[i]), &embedded_(i, 0));
  lstm_.forward(weights, embedded_.view(), sequences_, keep_trace,
                states_.reshape(letters_.size(), lstm_.hidden()));
  out_.reshape(words.size(), lstm_.hidden());
  for (std::size_t w = 0; w < words.size(); ++w)
    copy_floats(states_.row(lstm_.final_row(sequences_, w)), &out_(w, 0));
  return out_.view();
}

void CharacterEncoder::backward(std::span<const float> weights, ConstMatrixView d_out,
                                const Gradient& gradient) {
  example_starts_.clear();
  for (const std::size_t word : gradient.example_starts)
    example_starts_.push_back(sequences_.start(word));
  const Gradient by_letter{gradient.flat, example_starts_};

  const MatrixView d_states = states_.zeros(letters_.size(), lstm_.hidden());
  for (std::size_t w = 0; w < d_out.rows; ++w)
    copy_floats(d_out.row(w), &d_states(lstm_.final_row(sequences_, w), 0));
  lstm_.backward(weights, embedded_.view(), sequences_, d_states, by_letter,
                 d_embedded_.zeros(letters_.size(), table_.cols));

  one_hot_.zeros(letters_.size(), alphabet);
  for (std::size_t i = 0; i < letters_.size(); ++i) one_hot_(i, letters_[i]) = 1;
  by_letter.add(table_, one_hot_.view(), d_embedded_.view());
}

}  // namespace beliefbench::nn
