#include "core/options.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "support/catch.hpp"

namespace beliefbench {
namespace {

OptionSpec rate_spec() {
  return {.name = "rate",
          .help = "",
          .fallback = "auto",
          .paper = "0.001",
          .words = {"auto"},
          .most = 10,
          .above_least = true};
}

}  // namespace

TEST_CASE("a number must be whole text, finite and in range") {
  CHECK(rate_spec().parse("1e-2") == OptionValue(0.01));
  CHECK(rate_spec().parse("auto") == OptionValue("auto"));
  const char* text = GENERATE("", "0", "-1", "11", "nan", "inf", "0.1x", "0,1", "1e999");
  CAPTURE(text);
  CHECK_THROWS_AS(rate_spec().parse(text), InputError);
}

TEST_CASE("layer sizes are joined by x") {
  const OptionSpec spec{
      .name = "hidden", .help = "", .kind = OptionSpec::Kind::layers, .fallback = "8", .least = 1};
  const Options options{{{"hidden", spec.parse("200x100")}}};
  CHECK(options.layers("hidden") == std::vector<std::size_t>{200, 100});
  CHECK_THROWS_AS(spec.parse("200x"), InputError);
  CHECK_THROWS_AS(spec.parse("200x0"), InputError);
}

TEST_CASE("a given value wins over the preset, and the preset over the default") {
  const std::vector specs{rate_spec()};
  CHECK(with_defaults(specs, {}, Preset::none).is("rate", "auto"));
  CHECK(with_defaults(specs, {}, Preset::paper).real("rate") == 0.001);
  CHECK(with_defaults(specs, {{{"rate", 0.5}}}, Preset::paper).real("rate") == 0.5);
}

TEST_CASE("only a near name is suggested") {
  const std::vector<std::string> known{"arow", "bflo"};
  CHECK(suggest("bfol", known) == "did you mean 'bflo'? Known: arow, bflo");
  CHECK(suggest("perceptron", known) == "known: arow, bflo");
}

}  // namespace beliefbench
