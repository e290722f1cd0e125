#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "core/archive.hpp"

namespace beliefbench::data {

// Blocks that are written once and read many times. The first few megabytes stay in memory, and
// the rest go to a nameless file in the folder for temporary files. Failures are InputErrors.
class Spool {
 public:
  template <class Block>
  void append(Block& block) {
    Archive archive;
    archive(block);
    append_bytes(archive.bytes());
  }
  // Thread-safe.
  template <class Block>
  void read(std::size_t index, Block& block) const {
    Archive archive(bytes_of(index));
    archive(block);
  }
  [[nodiscard]] std::size_t size() const { return in_memory_.size() + offsets_.size() - 1; }

 private:
  void append_bytes(std::string bytes);
  [[nodiscard]] std::string bytes_of(std::size_t index) const;

  std::vector<std::string> in_memory_;
  std::size_t memory_used_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::vector<std::size_t> offsets_ = {0};  // Of the later blocks in the file, and of its end.
};

}  // namespace beliefbench::data
