// Loading a data set once, and making each seed's stream from it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/run.hpp"
#include "data/examples.hpp"

namespace beliefbench::data {

struct LoadOptions {
  std::filesystem::path data_dir;  // Empty: $BELIEFBENCH_DATA, then the XDG cache.
  std::string test_file;
  std::string label;
  std::vector<std::string> ignore;
  std::string format;
  Preset preset = Preset::none;
};

enum class Split : std::uint8_t { shuffle, tail, none };
enum class Shift : std::uint8_t { none, features, labels };

// Which runner reads the stream: each has its own published protocol.
enum class Consumer : std::uint8_t { linear, network, bandit };

struct StreamOptions {
  Consumer consumer = Consumer::linear;
  std::optional<Split> split;  // Empty: the preset's, else the default.
  std::size_t limit = 0;       // Online rounds at most; 0 for all.
  Shift shift = Shift::none;
  std::size_t shift_at = 0;
};

// A data set's entry in the report.
struct Description {
  std::string name;
  std::size_t rows = 0;
  std::size_t features = 0;
  std::vector<std::pair<std::string, std::size_t>> classes;  // Name and rows, by class number.
  std::vector<std::string> sha256;
  std::vector<std::string> notes;  // Every guess and decision.
};

class Dataset {
 public:
  Dataset() = default;
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;
  virtual ~Dataset() = default;

  [[nodiscard]] virtual const Description& description() const = 0;
  // Throws InputError where the options do not suit the data.
  [[nodiscard]] virtual StreamShape shape(const StreamOptions& options) const = 0;
  // Depends on the data and the seed alone. Thread-safe.
  [[nodiscard]] virtual Stream stream(const StreamOptions& options, std::uint64_t seed) const = 0;
};

// `source` is a data set's name, a path, or "-". Throws InputError.
std::unique_ptr<Dataset> load(const std::string& source, const LoadOptions& options);

}  // namespace beliefbench::data
