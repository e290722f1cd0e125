// The module behind columnar.hpp. Arrow casts each column to text, so that a Parquet file goes
// through the same rules as its twin in CSV.
#include <arrow/array/array_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>

#include <functional>
#include <stdexcept>

#include "data/formats/columnar.hpp"

namespace beliefbench::data {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

class ArrowFile : public ColumnarFile {
 public:
  explicit ArrowFile(std::string_view bytes) {
    const auto source =
        std::make_shared<arrow::io::BufferReader>(std::make_shared<arrow::Buffer>(bytes));
    auto options = arrow::ipc::IpcReadOptions::Defaults();
    options.use_threads = false;
    if (bytes.starts_with("PAR1")) {
      parquet_ = checked(parquet::arrow::OpenFile(source, arrow::default_memory_pool()));
      parquet_->set_batch_size(4096);
      read_from(checked(parquet_->GetRecordBatchReader()));
    } else if (bytes.starts_with("ARROW1")) {
      const auto file = checked(arrow::ipc::RecordBatchFileReader::Open(source, options));
      schema_ = file->schema();
      next_batch_ = [file, done = 0]() mutable {
        return done < file->num_record_batches() ? checked(file->ReadRecordBatch(done++)) : nullptr;
      };
    } else {
      read_from(checked(arrow::ipc::RecordBatchStreamReader::Open(source, options)));
    }
  }

  [[nodiscard]] std::vector<Column> columns() const override {
    std::vector<Column> columns;
    for (const auto& field : schema_->fields())
      columns.push_back({field->name(), readable(*field->type()) ? "" : field->type()->ToString()});
    return columns;
  }

  bool next(std::vector<std::string_view>& cells) override {
    while (row_ == rows_) {
      if (!load_batch()) return false;
    }
    cells.clear();
    for (const auto& text : texts_)
      cells.push_back(text && text->IsValid(row_) ? text->GetView(row_) : "");
    ++row_;
    return true;
  }

 private:
  static bool readable(const arrow::DataType& type) {
    return arrow::compute::CanCast(type, *arrow::large_utf8());
  }

  void read_from(const std::shared_ptr<arrow::RecordBatchReader>& reader) {
    schema_ = reader->schema();
    next_batch_ = [reader] { return checked(reader->Next()); };
  }

  bool load_batch() {
    const std::shared_ptr<arrow::RecordBatch> batch = next_batch_();
    if (!batch) return false;
    check(batch->ValidateFull());
    texts_.clear();
    for (const auto& column : batch->columns()) {
      texts_.push_back(std::static_pointer_cast<arrow::LargeStringArray>(
          readable(*column->type()) ? checked(arrow::compute::Cast(*column, arrow::large_utf8()))
                                    : nullptr));
    }
    row_ = 0;
    rows_ = batch->num_rows();
    return true;
  }

  std::unique_ptr<parquet::arrow::FileReader> parquet_;
  std::shared_ptr<arrow::Schema> schema_;
  std::function<std::shared_ptr<arrow::RecordBatch>()> next_batch_;  // Null at the end.
  std::vector<std::shared_ptr<arrow::LargeStringArray>> texts_;
  std::int64_t row_ = 0;
  std::int64_t rows_ = 0;
};

}  // namespace
}  // namespace beliefbench::data

beliefbench::data::ColumnarFile* beliefbench_open_columnar(const char* bytes, std::size_t size) {
  return new beliefbench::data::ArrowFile({bytes, size});
}
