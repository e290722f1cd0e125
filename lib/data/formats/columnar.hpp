// What the optional module for Parquet and Arrow IPC offers. It is loaded only for such a file,
// because Apache Arrow is large, slow to load, and not in Debian.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::data {

// Every failure is a std::runtime_error.
class ColumnarFile {
 public:
  struct Column {
    std::string name;
    std::string
        unreadable_type;  // Empty unless it holds lists or the like, whose cells stay empty.
  };

  ColumnarFile() = default;
  ColumnarFile(const ColumnarFile&) = delete;
  ColumnarFile& operator=(const ColumnarFile&) = delete;
  virtual ~ColumnarFile() = default;

  [[nodiscard]] virtual std::vector<Column> columns() const = 0;
  // The next row as CSV would have it, valid until the next call. False at the end.
  virtual bool next(std::vector<std::string_view>& cells) = 0;
};

}  // namespace beliefbench::data

// The caller owns the result, and keeps `bytes` for as long.
extern "C" [[gnu::visibility("default")]] beliefbench::data::ColumnarFile*
beliefbench_open_columnar(const char* bytes, std::size_t size);
