// From a name or a path to a data set.
#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/catalog/recipes.hpp"
#include "data/load.hpp"
#include "data/streams/pair_dataset.hpp"

namespace beliefbench::data {
namespace {

// A publisher's file needs no guess about its label column.
std::string published_label(const std::filesystem::path& path) {
  const ManifestFile* file = published_file(path.filename());
  const bool same = file != nullptr && std::filesystem::is_regular_file(path) &&
                    has_checksum(Input::open(path), file->checksum);
  return same ? file->label : "";
}

}  // namespace

std::unique_ptr<Reader> open_file(const std::string& path, LoadOptions options) {
  std::error_code error;
  if (path != "-" && !std::filesystem::exists(path, error) && !error) {
    if (path.find_first_of("/.") != std::string::npos) refuse("there is no file '{}'", path);
    refuse("'{}' is neither a file nor a data set; {}", path, suggest(path, dataset_names()));
  }
  if (path == "-" && options.test_file == "-")
    refuse("--data and --test cannot both be standard input");
  if (options.label.empty()) options.label = published_label(path);
  auto reader = std::make_unique<Reader>(std::move(options));
  reader->open(Input::open(path));
  return reader;
}

std::unique_ptr<Dataset> read_dataset(const std::string& name, Reader& reader) {
  const LoadOptions& options = reader.options();
  Corpus corpus;
  corpus.preset = options.preset;
  reader.read(corpus.rows);
  const std::size_t own_rows = corpus.rows.size();
  if (!options.test_file.empty()) reader.read_all(Input::open(options.test_file), corpus.rows);
  corpus.given_test_rows = corpus.rows.size() - own_rows;
  const bool pairs = reader.mapping().sentence_pairs;
  auto vocabulary = pairs ? read_vectors(options, reader.mapping()) : nullptr;
  corpus.finish(name, reader);
  if (pairs) return pair_dataset(std::move(corpus), std::move(vocabulary));
  return std::make_unique<TableDataset>(std::move(corpus));
}

std::unique_ptr<Dataset> load(const std::string& source, const LoadOptions& options) {
  if (const Manifest* manifest = manifest_for(source)) return load_named(*manifest, options);
  return with_enough_sample(source, options, [&](const LoadOptions& tried) {
    return read_dataset(source, *open_file(source, tried));
  });
}

}  // namespace beliefbench::data
