#include <array>
#include <map>
#include <numbers>

#include "kernels/diagonal_flow.hpp"
#include "support/numbers.hpp"

namespace beliefbench {
using namespace testing;
namespace {

// Every bound is five standard errors of its estimate.
void check_standard_normal(std::span<const float> draws) {
  const auto n = static_cast<double>(draws.size());
  std::array<double, 4> moments{};
  constexpr std::array cuts{0.1, 0.5, 1.0, 2.0, 3.0, 4.0};
  std::array<double, cuts.size()> above{};
  std::array<double, cuts.size()> below{};
  for (const double x : draws) {
    moments = {moments[0] + x, moments[1] + x * x, moments[2] + x * x * x,
               moments[3] + x * x * x * x};
    for (std::size_t c = 0; c < cuts.size() && std::abs(x) > cuts[c]; ++c)
      (x > 0 ? above : below)[c] += 1;
  }
  CHECK_THAT(moments[0] / n, WithinAbs(0, 5 * std::sqrt(1 / n)));
  CHECK_THAT(moments[1] / n, WithinAbs(1, 5 * std::sqrt(2 / n)));
  CHECK_THAT(moments[2] / n, WithinAbs(0, 5 * std::sqrt(15 / n)));
  CHECK_THAT(moments[3] / n, WithinAbs(3, 5 * std::sqrt(96 / n)));
  for (std::size_t c = 0; c < cuts.size(); ++c) {
    const double expected = n * std::erfc(cuts[c] / std::numbers::sqrt2) / 2;
    CHECK_THAT(above[c], WithinAbs(expected, 5 * std::sqrt(expected)));
    CHECK_THAT(below[c], WithinAbs(expected, 5 * std::sqrt(expected)));
  }
}

// Between all lanes, both draws of a pair, and consecutive blocks; of the values and their squares.
void check_uncorrelated(std::span<const float> draws, std::size_t most_lag) {
  const std::size_t n = 100'000;
  for (std::size_t lag = 1; lag <= most_lag; ++lag) {
    double plain = 0;
    double squared = 0;
    const float* x = draws.data();
    for (std::size_t i = 0; i < n; ++i) {
      plain += x[i] * x[i + lag];
      squared += (x[i] * x[i] - 1) * (x[i + lag] * x[i + lag] - 1) / 2;
    }
    CAPTURE(lag);
    CHECK(std::max(std::abs(plain), std::abs(squared)) < 5 * std::sqrt(n));
  }
}

}  // namespace

TEST_CASE("normal draws have the right moments and tails, and lanes are uncorrelated") {
  Rng rng(1);
  const Floats draws = normals(4'000'000, rng);
  check_standard_normal(draws);
  check_uncorrelated(draws, 96);
}

TEST_CASE("so do the draws that a layer makes for itself") {
  constexpr std::size_t rows = 40'000;
  Matrix zeros(rows, 48);
  Matrix draws(rows + 1, 48);
  Floats out(48);
  Rng rng(2);
  kernels::draw_and_multiply({zeros.view(), zeros.view(), draws.view()},
                             {first_indices(rows), Floats(rows, 1)}, rng, out);
  check_standard_normal(draws.flat().first(rows * 48));
  check_uncorrelated(draws.flat(), 192);
}

TEST_CASE("every target draws the same numbers") {
  Rng first(3);
  Floats uniform(101);
  first.fill_uniform(uniform);
  const Floats normal = normals(1001, first);
  CHECK(std::ranges::all_of(uniform, [](float u) { return u >= 0 && u < 1; }));
  on_every_target([&] {
    Rng again(3);
    Floats other(101);
    again.fill_uniform(other);
    CHECK(other == uniform);
    CHECK(largest_gap(normals(1001, again), normal) < 2e-6);  // Targets without FMA round twice.
  });
}

TEST_CASE("a lane is xoshiro128++") {
  Rng rng(0);
  for (std::uint32_t word = 0; word < 4; ++word) rng.lanes().words[word][0] = word + 1;
  Floats uniform(64);
  rng.fill_uniform(uniform);
  // The reference generator's first outputs from the state 1, 2, 3, 4.
  const std::array<std::uint32_t, 4> outputs{641, 1573767, 3222811527, 3517856514};
  for (std::size_t i = 0; i < 4; ++i)
    CHECK(uniform[16 * i] == static_cast<float>(outputs[i] >> 9U) * 0x1p-23F);
}

TEST_CASE("a fork depends on its name, not on earlier draws") {
  Rng used(5);
  used.bits();
  CHECK(used.fork("a").bits() == Rng(5).fork("a").bits());
  CHECK(used.fork("a").bits() != used.fork("b").bits());
  CHECK(used.fork("a").bits() != Rng(6).fork("a").bits());
}

TEST_CASE("every order of a shuffle is equally likely") {
  Rng rng(7);
  std::map<std::vector<int>, double> seen;
  for (int trial = 0; trial < 6000; ++trial) {
    std::vector order{0, 1, 2};
    rng.shuffle(order);
    seen[order] += 1;
  }
  CHECK(seen.size() == 6);
  for (const auto& [order, count] : seen) CHECK_THAT(count, WithinAbs(1000, 145));
}

}  // namespace beliefbench
