#include "data/blocks.hpp"

#include <algorithm>
#include <limits>

#include "data/load.hpp"
#include "data/named/catalog.hpp"
#include "data/reader.hpp"
#include "data/scaling.hpp"
#include "data/table_dataset.hpp"

namespace beliefbench::data {
namespace {

// Blocks of about this many values stay in the processor's cache between reading and learning.
constexpr std::size_t block_values = 32'768;
constexpr std::size_t rows_per_step = 64;

class FileBlocks : public BlockSource {
 public:
  FileBlocks(const std::string& source, const LoadOptions& load_options,
             const StreamOptions& options)
      : reader_(options_for_file(source, load_options)),
        load_options_(load_options),
        scale_(options.scale.value_or(Scale::automatic)),
        rounds_left_(limited(std::numeric_limits<std::size_t>::max(), options)) {
    description_.name = source;
    Input input = Input::open(source);
    origin_ = input.origin();
    reader_.open(std::move(input));
    if (reader_.mapping().sentence_pairs) {
      refuse("{}: sentence pairs cannot be read in one pass; leave out --split none",
             origin_->name);
    }
    more_ = reader_.read(raw_, prefix_rows);
    // A short file shows all its classes at once, unless the test file has more.
    if (more_ && reader_.mapping().classes.size() < 2) fail_on_late_class();
    ranks_ = reader_.mapping().classes.ranks();
    if (ranks_.size() < 2 && !more_ && load_options_.test_file.empty())
      reader_.finish(source, raw_);
    if (ranks_.size() < 2) read_tests();
    counts_.resize(ranks_.size());
    shape_ = {.features = raw_.features.features, .classes = static_cast<int>(ranks_.size())};
    scaling_ =
        fit_scaling(raw_.features, row_range(0, std::min(raw_.size(), rounds_left_)), scale_);
  }

  [[nodiscard]] StreamShape shape() const override { return shape_; }
  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] const std::vector<TestSet>& tests() const override { return tests_; }

  const Examples* next() override {
    if (finished_) return nullptr;
    if (raw_.size() == 0) read_block();
    if (raw_.size() == 0 || rounds_left_ == 0) {
      finish();
      return nullptr;
    }
    const std::size_t rows = std::min(raw_.size(), rounds_left_);
    rounds_left_ -= rows;
    convert(rows, block_);
    return &block_;
  }

 private:
  void read_block() {
    while (more_ && rounds_left_ > raw_.size() &&
           raw_.features.values.size() + raw_.size() < block_values) {
      more_ = reader_.read(raw_, std::min(rounds_left_, raw_.size() + rows_per_step));
    }
    if (reader_.mapping().classes.size() > ranks_.size()) fail_on_late_class();
  }

  // Scales the first `rows` of the raw rows, and drops them all.
  void convert(std::size_t rows, Examples& out) {
    apply_scaling(scaling_, raw_.features, row_range(0, rows), std::get<FeatureRows>(out.inputs));
    out.labels.resize(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      const auto label = static_cast<std::size_t>(raw_.labels[i]);
      ++counts_[label];
      out.labels[i] = ranks_[label];
    }
    raw_.clear();
  }

  void read_tests() {
    raw_.clear();
    reader_.read_all(Input::open(load_options_.test_file), raw_);
    more_ = false;
    read_test_ = true;
    if (reader_.mapping().classes.size() > ranks_.size() || ranks_.size() < 2) fail_on_late_class();
  }

  void finish() {
    const bool stopped_early = more_;
    if (!load_options_.test_file.empty()) {
      read_tests();
      convert(raw_.size(), tests_.emplace_back().examples);
    }
    description_ = reader_.finish(description_.name, counts_);
    Notes& notes = description_.notes;
    if (stopped_early)
      notes.emplace_back("--limit stopped the reading: counts and checksum cover what was read");
    const std::size_t test_rows = tests_.empty() ? 0 : tests_[0].examples.size();
    notes.push_back(Division{Split::none, description_.rows, test_rows}.describe());
    notes.push_back(scaling_note(scale_));
    finished_ = true;
  }

  // Learners need all classes from the start. A file can be searched for them.
  [[noreturn]] void fail_on_late_class() {
    const std::vector<std::string>& names = reader_.mapping().classes.names();
    const auto message = [&] {
      return fmt::format(
          "{}: its first {} rows do not show all classes (so far {}); list them all with --classes",
          origin_->name, prefix_rows, brief_list(names));
    };
    if (origin_->path.empty()) throw InputError(message());
    for (; more_; more_ = reader_.read(raw_, rows_per_step)) raw_.clear();
    if (!read_test_ && !load_options_.test_file.empty())
      reader_.read_all(Input::open(load_options_.test_file), raw_);
    if (names.size() < 2) reader_.finish(description_.name, raw_);  // Refuses.
    throw LateClasses(message(), names);
  }

  Reader reader_;
  LoadOptions load_options_;
  Scale scale_;
  std::size_t rounds_left_;
  std::shared_ptr<Origin> origin_;
  RawRows raw_;
  bool more_ = true;
  bool read_test_ = false;
  bool finished_ = false;
  std::vector<int> ranks_;
  std::vector<std::size_t> counts_;
  StreamShape shape_;
  Scaling scaling_;
  Examples block_;
  std::vector<TestSet> tests_;
  Description description_;
};

}  // namespace

bool reads_in_one_pass(const std::string& source, const StreamOptions& options) {
  return options.split == Split::none && options.shift == Shift::none &&
         options.consumer != Consumer::bandit && find_manifest(source) == nullptr;
}

std::unique_ptr<BlockSource> open_blocks(const std::string& source, const LoadOptions& load_options,
                                         const StreamOptions& options) {
  try {
    return std::make_unique<FileBlocks>(source, load_options, options);
  } catch (const LateClasses& late) {
    LoadOptions informed = load_options;
    informed.classes = late.classes;
    return std::make_unique<FileBlocks>(source, informed, options);
  }
}

}  // namespace beliefbench::data
