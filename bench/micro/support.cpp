#include "support.hpp"

#include "core/error.hpp"
#include "kernels/rng.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::micro {

using benchmark::Counter;

void add(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body);
}

void count_flops(benchmark::State& state, double flops) {
  state.counters["GFLOP/s"] = Counter(flops / 1e9, Counter::kIsIterationInvariantRate);
}

void count_weights(benchmark::State& state, double weights) {
  state.counters["ns/weight"] =
      Counter(weights / 1e9, Counter::kIsIterationInvariantRate | Counter::kInvert);
}

void count_examples(benchmark::State& state, std::size_t examples) {
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(examples));
}

Floats normals(std::size_t count, float scale) {
  Floats values(count);
  Rng(count).fill_normal(values);
  kernels::scale(scale, values, values);
  return values;
}

Matrix normal_matrix(std::size_t rows, std::size_t cols) {
  Matrix matrix(rows, cols);
  Rng(rows).fork(cols).fill_normal(matrix.flat());
  return matrix;
}

const data::Stream* stream_of(benchmark::State& state, const std::string& name,
                              data::StreamOptions options) {
  static std::string kept_key;
  static data::Stream kept;
  const std::string key = fmt::format("{} {}", name, options.limit);
  try {
    if (key != kept_key) kept = data::load(name, {})->stream(options, 0);
  } catch (const InputError& error) {
    state.SkipWithError(error.what());
    return nullptr;
  }
  kept_key = key;
  return &kept;
}

}  // namespace beliefbench::micro
