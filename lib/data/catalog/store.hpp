// The folder where the named data sets live.
#pragma once

#include <filesystem>
#include <string>

#include "data/catalog/catalog.hpp"

namespace beliefbench::data {

class Store {
 public:
  // Empty: $BELIEFBENCH_DATA, then the XDG cache.
  explicit Store(const std::filesystem::path& given);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool has(const ManifestFile& file) const;
  // The first complete edition, or null.
  [[nodiscard]] const Edition* find(const Part& part) const;
  // The same, or an InputError that says how to get one.
  [[nodiscard]] const Edition& require(const Manifest& manifest, const std::string& part) const;

  [[nodiscard]] Input open(const ManifestFile& file) const;
  // What to type to download a data set into this folder.
  [[nodiscard]] std::string fetch_command(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  bool given_;
};

// Whether the file's bytes have this checksum, given as "algorithm:digits".
bool has_checksum(Input input, const std::string& checksum);

enum class Integrity : std::uint8_t { missing, intact, unchecked, damaged };

// Of the copy of `file` at `path`. It is unchecked where no checksum is known.
Integrity check_integrity(const ManifestFile& file, const std::filesystem::path& path);

}  // namespace beliefbench::data
