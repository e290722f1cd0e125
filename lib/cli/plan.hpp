// Everything that a command will run, loaded and checked before the first run starts.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cli/arguments.hpp"
#include "cli/tool.hpp"
#include "data/blocks.hpp"
#include "report/model/report.hpp"

namespace beliefbench::cli {

struct Source {
  std::string argument;  // As given to --data.
  report::Dataset entry;
  // One of the two. With blocks, the entry is complete only after their pass.
  std::unique_ptr<data::Dataset> dataset;
  std::unique_ptr<data::BlockSource> blocks;
  std::string checksums;  // Of its content, for checkpoints.

  void describe(const data::Description& found);
};

struct GridCell {
  std::size_t source = 0;
  Method method;
  Options options;  // Settled.
};

struct Job {
  std::size_t cell = 0;
  std::uint64_t seed = 0;
};

struct Plan {
  std::string tool;
  data::LoadOptions load;
  data::StreamOptions stream;
  std::optional<report::Shard> shard;
  std::string build;
  std::vector<Source> sources;
  std::vector<GridCell> cells;
  std::vector<Job> jobs;  // By cell, then by seed. With a shard, only its share.

  [[nodiscard]] const GridCell& cell_of(std::size_t job) const { return cells[jobs[job].cell]; }
  // "bflo on a9a, seed 0"
  [[nodiscard]] std::string name_of(std::size_t job) const;
  // All that decides the job's result, as text: the build, the data, the options and the seed.
  [[nodiscard]] std::string identity_of(std::size_t job) const;
};

// Throws InputError.
Plan make_plan(const Tool& tool, const Arguments& arguments);

}  // namespace beliefbench::cli
