// The contract of every catalog entry.
#include <fstream>
#include <iterator>

#include "bandit/method.hpp"
#include "core/error.hpp"
#include "support/streams.hpp"

namespace beliefbench::bandit {
using namespace testing;
namespace {

RunResult play(const std::string& name, Given given, const data::Stream& stream,
               const RunContext& context = {}) {
  const Method method = name == "uniform" ? uniform_method() : named(methods(), name);
  given.insert(given.begin(), {{"hidden", "12x6"}, {"steps", "20"}, {"retrain-every", "200"}});
  return run(method, settled(method.spec, given, stream), stream, 0, context);
}

// From the middle on, each class takes the next one's label.
data::Stream shifted_blobs() {
  data::Stream stream = blob_stream(3000, 3);
  for (std::size_t r = 1500; r < 3000; ++r)
    stream.online.labels[r] = (stream.online.labels[r] + 1) % 3;
  return stream;
}

}  // namespace

TEST_CASE("every method learns each task, with the same result on any number of threads") {
  const Given given = GENERATE(Given{}, Given{{"task", "pool"}, {"explore", "thompson"}},
                               Given{{"last-layer", "logistic"}});
  const data::Stream stream = blob_stream(1900, 2);
  for (const Method& method : methods()) {
    CAPTURE(method.spec.name, given);
    const RunResult result = play(method.spec.name, given, stream);
    CHECK(result.metrics.at("test_accuracy") > 0.9);
    if (method.make) CHECK(result.metrics.at("regret_vs_uniform") < 0.15);
    const RunResult threaded = play(method.spec.name, given, stream, {.threads = 3});
    CHECK(threaded.metrics == result.metrics);
    CHECK(threaded.curve == result.curve);
  }
}

TEST_CASE("uniform play has the regret that theory gives") {
  CHECK_THAT(play("uniform", {}, blob_stream(9000, 3)).metrics.at("regret"),
             WithinAbs(2.0 / 3, 0.02));
  // A pool has a positive with probability 7/8, and a random pick is one with probability 1/2.
  const RunResult pool = play("uniform", {{"task", "pool"}}, blob_stream(30'002, 2));
  CHECK(pool.rounds == 10'000);
  CHECK_THAT(pool.metrics.at("regret"), WithinAbs(3.0 / 8, 0.02));
  CHECK_THAT(pool.metrics.at("regret_vs_uniform"), WithinAbs(1, 0.05));
}

TEST_CASE("real rewards are learnt, and regret counts their expectation") {
  data::Stream stream = blob_stream(2000, 2);
  Rng rng(5);
  stream.online.rewards = normal_matrix(2000, 2, rng);
  stream.online.expected_rewards = Matrix(2000, 2);
  for (std::size_t r = 0; r < 2000; ++r) {
    const auto best = static_cast<std::size_t>(stream.online.labels[r]);
    stream.online.rewards(r, best) += stream.online.expected_rewards(r, best) = 7;
  }
  for (const Method& method : methods()) {
    if (!method.make) continue;
    CAPTURE(method.spec.name);
    const double regret = play(method.spec.name, {}, stream).metrics.at("cumulative_regret");
    CHECK(regret < 7 * 100);
    CHECK(std::fmod(regret, 7) == 0);
  }
}

TEST_CASE("adaptive recovers from a shift that replay cannot forget") {
  const data::Stream stream = shifted_blobs();
  CHECK(play("adaptive", {}, stream).metrics.at("regret") <
        play("sample-all", {}, stream).metrics.at("regret") / 2);
}

TEST_CASE("BiMPM learns which pairs repeat a sentence") {
  const data::Stream stream{sentence_pairs(240, Rng(1)), {}, 2, {}};
  const Given given{{"retrain-every", "80"},    {"steps", "3"},
                    {"batch-size", "30"},       {"prior-precision", "1"},
                    {"learning-rate", "0.001"}, {"penalty", "1"}};
  const RunResult result = play("marginalize", given, stream);
  CHECK(result.metrics.at("regret") < 0.25);
  CHECK(play("marginalize", given, stream, {.threads = 2}).curve == result.curve);
}

TEST_CASE("a run continues from each saved state as if unbroken") {
  const std::string name = GENERATE("marginalize", "sample-all", "adaptive");
  CAPTURE(name);
  const data::Stream stream = shifted_blobs();
  const Given given{{"explore", "thompson"}, {"buffer", "700"}, {"retrain-every", "500"}};
  std::vector<std::string> states;
  const RunResult whole =
      play(name, given, stream,
           {.save_state = [&](std::string_view state) { states.emplace_back(state); }});
  REQUIRE(states.size() >= 6);
  for (const std::string& state : states) {
    const RunResult resumed = play(name, given, stream, {.saved_state = state});
    CHECK(resumed.metrics == whole.metrics);
    CHECK(resumed.curve == whole.curve);
  }
  CHECK_THROWS_AS(
      play(name, given, stream, {.saved_state = states[0].substr(0, states[0].size() - 1)}),
      InputError);
}

TEST_CASE("a state saved in format 1 still opens") {
  std::ifstream file(BELIEFBENCH_STATE_FIXTURE, std::ios::binary);
  const std::string state{std::istreambuf_iterator<char>(file), {}};
  REQUIRE_FALSE(state.empty());
  // It was saved after round 100 of this stream. With the labels of those rounds changed, only its
  // stored actions can be so wrong, and only its stored rewards can make the rest so right.
  data::Stream stream = blob_stream(200, 2);
  for (std::size_t r = 0; r < 100; ++r) stream.online.labels[r] ^= 1;
  const RunResult result = play("adaptive", {}, stream, {.saved_state = state});
  CHECK(result.curve.at("regret")[49] > 0.9);
  CHECK(result.metrics.at("cumulative_regret") < 105);
}

TEST_CASE("options that cannot work are refused before the run") {
  const data::Stream stream = blob_stream(10, 3);
  const Given given = GENERATE(Given{{"task", "pool"}}, Given{{"encoder", "bimpm"}},
                               Given{{"prior-precision", "0"}}, Given{{"hidden", "1000000"}});
  CHECK_THROWS_AS(settled(named(methods(), "marginalize").spec, given, stream), InputError);
}

}  // namespace beliefbench::bandit
