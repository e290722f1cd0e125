#include "data/features/reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/formats/numbers.hpp"
#include "data/large_arrays.hpp"

namespace beliefbench::data {
namespace {

// The parser behind a --format name.
std::string_view format_family(const std::string& format) {
  for (const std::string_view own : {"libsvm", "vw", "arff", "idx"}) {
    if (format == own) return own;
  }
  return "table";
}

// Growing the arrays and making one stream each need the rows' memory again.
void make_room(RawRows& rows, const std::string& file) {
  static const auto memory =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t bytes =
      8 * rows.features.values.size() + 12 * rows.size() + 256 * rows.pairs.size();
  if (bytes > memory / 4) {
    refuse(
        "{}: its first {} rows already take {} MiB, a quarter of this machine's memory; "
        "--split none reads a file of any size in one pass",
        file, rows.size(), bytes >> 20U);
  }
  // In large steps, since untouched memory is free and copying is not.
  FeatureRows& features = rows.features;
  if (const std::size_t size = features.values.size();
      size > (1U << 19U) && size > features.values.capacity() / 4 * 3) {
    reserve_large(features.indices, std::min(8 * size, memory / 16));
    reserve_large(features.values, std::min(8 * size, memory / 16));
  }
}

void check_classes(const Description& description, const std::string& file) {
  const auto& classes = description.classes;
  if (classes.size() < 2) {
    refuse(
        "{}: there is only one class, {}; two or more are needed (is the label right? See --label)",
        file, excerpt(classes[0].first));
  }
  const auto fractional = std::ranges::find_if(classes, [](const auto& entry) {
    const double value = parse_number(Categories::key(entry.first)).value_or(0);
    return value != std::floor(value);
  });
  const bool too_many = classes.size() > 20 && 2 * classes.size() > description.rows;
  if (too_many || (fractional != classes.end() && classes.size() > 10)) {
    refuse(
        "{}: {} different labels in {} rows, such as {}, look like measurements; classes are "
        "needed (see --label)",
        file, classes.size(), description.rows,
        excerpt((too_many ? classes.begin() : fractional)->first));
  }
}

}  // namespace

std::vector<std::string> format_names() {
  return {"libsvm", "csv", "tsv", "arff", "idx", "amat", "vw", "pairs"};
}

Reader::Reader(LoadOptions options) : options_(std::move(options)) {
  const std::vector<std::string> known = format_names();
  if (!options_.format.empty() && std::ranges::count(known, options_.format) == 0) {
    refuse("unknown --format '{}'; {}", options_.format, suggest(options_.format, known));
  }
  for (const std::string& name : options_.classes) mapping_.classes.number(name);
}

void Reader::open(Input input, const std::string& member) {
  input = mapping_.admit(std::move(input), member);
  origin_ = input.origin();
  rows_in_file_ = 0;
  std::string_view format = "idx";
  if (options_.format == "idx" || (options_.format.empty() && looks_like_idx(input.peek(4)))) {
    images_.emplace(std::move(input), mapping_);
  } else {
    const Lines& lines = lines_.emplace(std::move(input), mapping_.notes);
    format = options_.format.empty() ? detect_format(lines) : format_family(options_.format);
  }
  if (!format_.empty() && format != format_) {
    refuse("{}: its format is {}, but the first file's is {}; both need the same (see --format)",
           origin_->name, format, format_);
  }
  format_ = format;
  const bool names_columns =
      !options_.label.empty() || !options_.ignore.empty() || !options_.categorical.empty();
  if (names_columns && format != "table" && format != "arff") {
    refuse("{}: --label, --ignore and --categorical are for tables and ARFF, but its format is {}",
           origin_->name, format);
  }
  if (!lines_) return;
  if (!parser_) parser_ = make_parser();
  parser_->begin(*lines_);
}

std::unique_ptr<Parser> Reader::make_parser() {
  if (format_ == "libsvm") return libsvm_parser(mapping_);
  if (format_ == "vw") return vw_parser(mapping_);
  if (format_ == "arff") return arff_parser(mapping_, options_);
  return table_parser(mapping_, options_);
}

bool Reader::read(RawRows& rows, std::size_t size) {
  bool more = true;
  while (more && rows.size() < size) {
    more = lines_ ? parser_->read(*lines_, rows) : images_ && images_->read(rows);
    if (more && ++rows_in_file_ % 256 == 0) make_room(rows, origin_->name);
  }
  rows.features.features = mapping_.features;
  if (rows_in_file_ == 0) refuse("{}: it holds no labelled rows", origin_->name);
  return more;
}

void Reader::read_all(Input input, RawRows& rows, const std::string& member) {
  open(std::move(input), member);
  read(rows);
}

void Reader::forget_columns() {
  if (parser_) parser_->finish();
  parser_.reset();
}

Description Reader::finish(std::string name, std::span<const std::size_t> counts) {
  forget_columns();
  mapping_.lexicon.add_notes(mapping_.notes);
  Description description;
  description.name = std::move(name);
  description.rows = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  description.features = mapping_.features;
  const std::vector<int> ranks = mapping_.classes.ranks();
  description.classes.resize(ranks.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    description.classes[static_cast<std::size_t>(ranks[i])] = {mapping_.classes.names()[i],
                                                               counts[i]};
  }
  const std::string& file = mapping_.origins.front()->name;
  check_classes(description, file);
  if (mapping_.features == 0 && !mapping_.sentence_pairs)
    refuse("{}: its rows have no features", file);
  if (!mapping_.classes.merges().empty())
    mapping_.notes.push_back("labels: read " + brief_list(mapping_.classes.merges()));
  for (const auto& origin : mapping_.origins) description.sha256.push_back(origin->sha256.hex());
  description.notes = mapping_.notes;
  description.notes.push_back(classes_note(description));
  return description;
}

Description Reader::finish(std::string name, RawRows& rows) {
  const std::vector<int> ranks = mapping_.classes.ranks();
  std::vector<std::size_t> counts(ranks.size());
  for (int& label : rows.labels) {
    ++counts[static_cast<std::size_t>(label)];
    label = ranks[static_cast<std::size_t>(label)];
  }
  return finish(std::move(name), counts);
}

std::string classes_note(const Description& description) {
  std::vector<std::string> names;
  for (const auto& entry : description.classes) names.push_back(excerpt(entry.first));
  if (names.size() == 2)
    return fmt::format("classes: {} is negative, {} is positive", names[0], names[1]);
  return fmt::format("{} classes, in this order: {}", names.size(), brief_list(names));
}

}  // namespace beliefbench::data
