#pragma once

#include <filesystem>
#include <string_view>

namespace beliefbench {

// A file that appears under its name only when it is whole. Until commit() it is a temporary file
// beside the target, removed on destruction. A target that cannot be replaced, such as a pipe or
// /dev/stdout, is written directly. Every failure is an InputError that names the file.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& target, std::string_view bytes);

}  // namespace beliefbench
