#include "data/formats/pgm.hpp"

#include <array>

#include "core/error.hpp"
#include "data/formats/numbers.hpp"

namespace beliefbench::data {
namespace {

// "P5", width, height and the largest value, between blanks and comments.
std::array<std::size_t, 3> read_pgm_header(Input& input) {
  const auto next = [&] {
    char letter = 0;
    input.read({&letter, 1});
    return letter;
  };
  std::array<std::size_t, 3> numbers{};
  if (std::string{next(), next()} != "P5") return numbers;
  for (std::size_t& number : numbers) {
    char letter = next();
    for (bool comment = false; letter != 0 && (comment || !is_digit(letter)); letter = next()) {
      comment = letter == '#' || (comment && letter != '\n');
    }
    for (; is_digit(letter) && number < 100'000; letter = next())
      number = number * 10 + static_cast<std::size_t>(letter - '0');
  }
  return numbers;
}

}  // namespace

Photograph read_photograph(Input input, std::size_t side) {
  const auto [width, height, largest] = read_pgm_header(input);
  const auto fits = [&](std::size_t length) { return length >= side && length <= 16'384; };
  if (!fits(width) || !fits(height) || largest == 0 || largest > 255) {
    refuse("{}: expected a binary PGM image of 8 bits, {} to 16384 pixels a side", input.name(),
           side);
  }
  Photograph photograph{width, height, 255 / static_cast<float>(largest),
                        std::vector<char>(width * height)};
  if (input.read(photograph.pixels) < photograph.pixels.size())
    refuse("{}: the image is cut off", input.name());
  input.skip_rest();
  return photograph;
}

}  // namespace beliefbench::data
