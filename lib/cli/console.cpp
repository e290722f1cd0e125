#include "cli/console.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "report/render/escape.hpp"

namespace beliefbench::cli {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

}  // namespace

void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    refuse("cannot write to standard output: {}", last_error());
  }
}

void print_note(std::string_view line) {
  static_cast<void>(std::fputs((report::escape_terminal(line) + '\n').c_str(), stderr));
}

void write_output(const std::string& path, std::string_view text) {
  if (path.empty() || path == "-") {
    print_output(text);
  } else {
    write_file(path, text);
  }
}

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  // Opening a pipe and closing it again would end its reader.
  if (path.empty() || path == "-" || fs::is_other(path, ignored)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(path, input, ignored))
      refuse("'{}' is an input: write to another file", path);
  }
  const AtomicFile probe(path);
}

std::string read_input(const std::string& path) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30U;
  const std::unique_ptr<std::FILE, CloseFile> opened(path == "-" ? nullptr
                                                                 : std::fopen(path.c_str(), "rbe"));
  std::FILE* file = path == "-" ? stdin : opened.get();
  if (file == nullptr) refuse("cannot read '{}': {}", path, last_error());
  std::string text;
  std::array<char, 65536> buffer{};
  while (std::feof(file) == 0) {
    text.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file));
    if (std::ferror(file) != 0) refuse("cannot read '{}': {}", path, last_error());
    if (text.size() > most_bytes) refuse("cannot read '{}': it is larger than 1 GiB", path);
  }
  return text;
}

}  // namespace beliefbench::cli
