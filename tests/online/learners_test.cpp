// The contract of every catalog entry, and each rule against a plain loop.
#include "core/error.hpp"
#include "core/logistic.hpp"
#include "online/label_noise.hpp"
#include "online/run.hpp"
#include "online/scoring.hpp"
#include "support/streams.hpp"

namespace beliefbench::online {
using namespace testing;
namespace {

std::vector<std::pair<Method, Given>> every_variant() {
  std::vector<std::pair<Method, Given>> variants;
  for (const Method& method : linear_methods()) variants.push_back({method, {}});
  for (const Method& method : network_methods()) variants.push_back({method, {{"hidden", "20"}}});
  for (const char* flow : {"spherical", "full"})
    variants.push_back({named(linear_methods(), "bflo"), {{"flow", flow}}});
  variants.push_back(
      {named(network_methods(), "bflo"), {{"flow", "spherical"}, {"hidden", "20x9"}}});
  variants.push_back({named(network_methods(), "bflo"),
                      {{"hidden", "20x9"}, {"updates", "2"}, {"non-expansive", "true"}}});
  variants.push_back({named(network_methods(), "sgd"),
                      {{"hidden", "20"}, {"activation", "sigmoid"}, {"loss", "per-output"}}});
  return variants;
}

std::unique_ptr<Learner> learner_of(const Method& method, const Given& given,
                                    const data::Stream& stream, std::uint64_t seed = 0) {
  auto learner = method.make(settled(method.spec, given, stream), stream.classes, Rng(seed));
  learner->widen(6);
  return learner;
}

Floats classified(Learner& learner, Row x, std::size_t classes) {
  Floats probabilities(classes);
  learner.classify(x, probabilities);
  return probabilities;
}

void teach(Learner& learner, Row x, int label, std::size_t classes) {
  Floats probabilities(classes);
  learner.predict(x, probabilities);
  learner.learn(label);
}

// The binary rules as the papers write them, dense and in double precision. Index 6 is the bias.
struct SlowLearner {
  std::string name;
  std::array<double, 7> mean{};
  std::array<std::array<double, 7>, 7> covariance{};
  std::array<double, 7> squares{};

  double learn(Row sparse, int label) {
    std::array<double, 7> x{0, 0, 0, 0, 0, 0, 1};
    for (std::size_t k = 0; k < sparse.values.size(); ++k) x[sparse.indices[k]] = sparse.values[k];
    const double score = std::inner_product(x.begin(), x.end(), mean.begin(), 0.0);
    const double p = sigmoid(name.starts_with("arow") ? 2 * score : score);
    if (name == "laplace") filter(x, label - p, p * (1 - p));
    const double y = 2 * label - 1;
    if (name.starts_with("arow") && y * score < 1) filter(x, y * (1 - y * score) / 10, 1.0 / 10);
    for (std::size_t i = 0; i < 7; ++i) {
      const double gradient = (p - label) * x[i];
      squares[i] += gradient * gradient;
      if (name == "sgd") mean[i] -= 0.05 * gradient;
      if (name == "adagrad") mean[i] -= 0.05 * gradient / std::sqrt(squares[i] + 1e-10);
    }
    return p;
  }

  void filter(const std::array<double, 7>& x, double slope, double curvature) {
    std::array<double, 7> u{};
    for (std::size_t i = 0; i < 7; ++i)
      u[i] = std::inner_product(x.begin(), x.end(), covariance[i].begin(), 0.0);
    const double q = 1 + curvature * std::inner_product(x.begin(), x.end(), u.begin(), 0.0);
    for (std::size_t i = 0; i < 7; ++i) {
      mean[i] += slope * u[i] / q;
      for (std::size_t j = 0; j < 7; ++j)
        covariance[i][j] -= name != "arow-diag" || i == j ? curvature * u[i] * u[j] / q : 0;
    }
  }
};

}  // namespace

TEST_CASE("every learner learns, repeats itself, and ignores the test rows") {
  const int classes = GENERATE(2, 4);
  data::Stream stream = blob_stream(1500, classes);
  for (const auto& [method, given] : every_variant()) {
    CAPTURE(method.spec.name, given, classes);
    const Options options = settled(method.spec, given, stream);
    const RunResult result = run(method, options, stream, 0);
    CHECK(result.metrics.at("online_error") < 0.12);
    CHECK(result.metrics.at("test_error") < 0.02);
    if (result.curve.contains("mean_spread"))
      CHECK(result.metrics.at("test_error_averaged") < 0.02);
    CHECK(result.curve.at("round").back() == 1500);
    CHECK(result.chosen.values.size() == 1);

    data::Stream other = stream;
    other.tests[0].examples = blobs(50, classes, Rng(8));
    const RunResult again = run(method, options, other, 0);
    CHECK(again.curve == result.curve);
    CHECK(again.chosen == result.chosen);
  }
}

TEST_CASE("linear learners follow their rules") {
  const std::string name = GENERATE("sgd", "adagrad", "arow", "arow-diag", "laplace");
  CAPTURE(name);
  const data::Stream stream = blob_stream(300, 2);
  const Given given{{"learning-rate", "0.05"},
                    {"regularization", "10"},
                    {"prior-std", name == "sgd" ? "1e-30" : "1"}};
  on_every_target([&] {
    const auto learner = learner_of(named(linear_methods(), name), given, stream);
    SlowLearner slow{name};
    for (std::size_t i = 0; i < 7; ++i) slow.covariance[i][i] = 1;
    double gap = 0;
    Floats probabilities(2);
    for (std::size_t r = 0; r < 300; ++r) {
      const Row x = std::get<data::FeatureRows>(stream.online.inputs).row(r);
      const int label = r % 9 == 0 ? 1 : stream.online.labels[r];
      learner->predict(x, probabilities);
      learner->learn(label);
      gap = std::max(gap, std::abs(probabilities[1] - slow.learn(x, label)));
    }
    CHECK(gap < 1e-5);
  });
}

// A gradient step of rate r lowers an example's loss by r |g|^2, and another's by r g . g_other.
// The latter is symmetric in the two examples only if the steps are true gradients, in every layer.
TEST_CASE("the network steps along its loss's gradient") {
  const std::string method = GENERATE("sgd", "bflo");
  const std::string flow = GENERATE("diagonal", "spherical");
  const std::string activation = GENERATE("relu", "sigmoid");
  CAPTURE(method, flow, activation);
  const data::Stream stream = blob_stream(2, 3);
  const auto& rows = std::get<data::FeatureRows>(stream.online.inputs);
  const Given given{{"hidden", "20x9"},       {"activation", activation},
                    {"flow", flow},           {"learning-rate", "2e-4"},
                    {"mean-std", "0.5"},      {"prior-std", method == "sgd" ? "0.5" : "1e-8"},
                    {"non-expansive", "true"}};
  const auto gain = [&](std::size_t taught, std::size_t asked) {
    const auto learner = learner_of(named(network_methods(), method), given, stream);
    const float before = classified(*learner, rows.row(asked), 3)[asked];
    teach(*learner, rows.row(taught), static_cast<int>(taught), 3);
    return std::log(static_cast<double>(classified(*learner, rows.row(asked), 3)[asked]) / before);
  };
  CHECK(gain(0, 0) > 1e-4);
  CHECK_THAT(gain(0, 1), WithinRel(gain(1, 0), 0.02));
}

// Steps on dense rows are deferred. With an unused seventh feature, no row is dense.
TEST_CASE("deferred steps give the predictions of immediate ones") {
  const data::Stream stream = blob_stream(1, 3);
  const Method method = named(network_methods(), "sgd");
  const Given given{{"hidden", "20"}, {"learning-rate", "0.05"}, {"prior-std", "0.3"}};
  const std::vector<std::uint32_t> indices{0, 1, 2, 3, 4, 5};
  on_every_target([&] {
    const auto deferring = learner_of(method, given, stream);
    const auto immediate = learner_of(method, given, stream);
    immediate->widen(7);
    Rng rng(5);
    double gap = 0;
    for (int round = 1; round <= 200; ++round) {
      const Floats values = normals(round % 37 == 0 ? 4 : 6, rng, 1);
      const Row x{std::span(indices).first(values.size()), values};
      for (Learner* learner : {deferring.get(), immediate.get()}) teach(*learner, x, round % 3, 3);
      gap = std::max(gap, largest_gap(classified(*deferring, x, 3), classified(*immediate, x, 3)));
    }
    CHECK(gap < 1e-5);
  });
}

TEST_CASE("Langevin noise reaches weights that no example touches") {
  const data::Stream stream = blob_stream(1, 2);
  const Given given{
      {"learning-rate", "0.01"}, {"temperature", "0.5"}, {"prior-std", "1e-30"}, {"bias", "false"}};
  const std::vector<std::uint32_t> last{5};
  double squares = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const auto learner = learner_of(named(linear_methods(), "langevin"), given, stream, seed);
    for (int round = 0; round < 25; ++round) teach(*learner, {}, 0, 2);
    const Floats p = classified(*learner, {last, Floats{1}}, 2);
    squares += std::pow(std::log(p[1] / p[0]), 2);
  }
  CHECK_THAT(squares / 1000, WithinRel(25 * 2 * 0.01 * 0.5, 0.15));
}

TEST_CASE("a stream in blocks gives the result of the whole") {
  const data::Stream stream = blob_stream(data::prefix_rows + 500, 2);
  const auto& all = std::get<data::FeatureRows>(stream.online.inputs);
  const auto block = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
    data::FeatureRows rows = all;
    rows.offsets.assign(all.offsets.begin() + first, all.offsets.begin() + end + 1);
    return data::Examples{
        rows, {stream.online.labels.begin() + first, stream.online.labels.begin() + end}, {}, {}};
  };
  const Method method = named(linear_methods(), "bflo");
  const Options options = settled(method.spec, {{"label-noise", "0.1"}}, stream);
  Run parts(method, options, 2, 0);
  parts.consume(block(0, data::prefix_rows));
  parts.consume(block(data::prefix_rows, data::prefix_rows + 500));
  CHECK(parts.finish(stream.tests).metrics == run(method, options, stream, 0).metrics);
}

TEST_CASE("label noise misleads the learner and not the score") {
  const data::Stream stream = blob_stream(1000, 2);
  const Method method = named(linear_methods(), "arow");
  CHECK(run(method, settled(method.spec, {{"label-noise", "1"}}, stream), stream, 0)
            .metrics.at("online_error") > 0.95);
  LabelNoise noise({{{"label-noise", 0.3}}}, 3, 0);
  std::array<double, 3> counts{};
  for (int i = 0; i < 10'000; ++i) counts[static_cast<std::size_t>(noise.next(1))] += 1e-4;
  CHECK(largest_gap(counts, std::array{0.15, 0.7, 0.15}) < 0.015);
}

TEST_CASE("a run that leaves the finite range is reported as diverged") {
  const data::Stream stream = blob_stream(200, 3);
  const Method method = named(network_methods(), GENERATE("sgd", "bflo"));
  CHECK_THROWS_AS(run(method, settled(method.spec, {{"learning-rate", "1e30"}}, stream), stream, 0),
                  Diverged);
}

TEST_CASE("error, log loss and calibration have their closed forms") {
  Tally tally;
  Calibration calibration;
  for (int i = 0; i < 4000; ++i) {
    const int label = i % 4 == 0 ? 0 : 1;
    calibration.add(0.9F, tally.add(Floats{0.1F, 0.9F}, label) == label);
  }
  CHECK(tally.error() == 0.25);
  CHECK_THAT(tally.log_loss(), WithinRel(-0.25 * std::log(0.1) - 0.75 * std::log(0.9), 1e-6));
  CHECK_THAT(calibration.error(), WithinAbs(0.15, 1e-6));
}

}  // namespace beliefbench::online
