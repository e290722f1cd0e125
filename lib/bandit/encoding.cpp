#include "bandit/encoding.hpp"

namespace beliefbench::bandit {

std::unique_ptr<nn::Encoder> make_encoder(const data::Inputs& inputs, const Options& options) {
  if (options.is("encoder", "mlp")) return nn::make_mlp(inputs, options.layers("hidden"));
  return nn::make_bimpm(
      {.word_width = std::get<data::SentencePairs>(inputs).vocabulary->vectors.cols()});
}

void encode_with_constant(nn::Model& model, nn::Batch batch, Matrix& out) {
  const std::size_t features = model.encoder().features();
  model.encode(batch, out.reshape(batch.size(), features + 1).col_range(0, features));
  for (std::size_t r = 0; r < out.rows(); ++r) out(r, features) = 1;
}

}  // namespace beliefbench::bandit
