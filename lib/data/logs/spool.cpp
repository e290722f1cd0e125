#include "data/logs/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace beliefbench::data {
namespace {

[[noreturn]] void refuse_spool(const std::error_code& error = {errno, std::generic_category()}) {
  refuse("cannot keep the log's rows in a temporary file: {}; set TMPDIR to a folder with room",
         error.message());
}

// Unlike std::tmpfile(), it follows TMPDIR.
std::FILE* open_nameless_file() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "beliefbench-XXXXXX";
  if (error) refuse_spool(error);
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) refuse_spool();
  ::unlink(name.c_str());
  return ::fdopen(descriptor, "w+b");
}

}  // namespace

void Spool::append_bytes(std::string bytes) {
  constexpr std::size_t most_in_memory = std::size_t{4} << 20U;
  if (!file_ && memory_used_ < most_in_memory) {
    memory_used_ += bytes.size();
    in_memory_.push_back(std::move(bytes));
    return;
  }
  if (!file_) file_.reset(open_nameless_file());
  if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      std::fflush(file_.get()) != 0)
    refuse_spool();
  offsets_.push_back(offsets_.back() + bytes.size());
}

std::string Spool::bytes_of(std::size_t index) const {
  if (index < in_memory_.size()) return in_memory_[index];
  index -= in_memory_.size();
  std::string bytes(offsets_.at(index + 1) - offsets_[index], '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t size = ::pread(::fileno(file_.get()), &bytes[done], bytes.size() - done,
                                 static_cast<off_t>(offsets_[index] + done));
    if (size <= 0) refuse_spool();
    done += static_cast<std::size_t>(size);
  }
  return bytes;
}

}  // namespace beliefbench::data
