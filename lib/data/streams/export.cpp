#include "data/streams/export.hpp"

#include <array>
#include <charconv>
#include <string>

#include "core/error.hpp"

namespace beliefbench::data {
namespace {

template <class Number>
void append_number(Number number, std::string& text) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

// Vowpal Wabbit gets names, not bare numbers: its bandits do far worse with those.
void append_sparse(Row row, ExportFormat format, std::string& text) {
  if (format == ExportFormat::vw) text += " |";
  for (std::size_t i = 0; i < row.values.size(); ++i) {
    if (row.values[i] == 0) continue;
    text += format == ExportFormat::vw ? " f" : " ";
    append_number(row.indices[i] + 1, text);
    text += ':';
    append_number(row.values[i], text);
  }
}

void append_cells(Row row, std::size_t features, std::string& text) {
  std::size_t next = 0;
  for (std::size_t feature = 0; feature < features; ++feature) {
    const bool stored = next < row.indices.size() && row.indices[next] == feature;
    text += ',';
    append_number(stored ? row.values[next++] : 0.0F, text);
  }
}

// The leading blank keeps a spreadsheet from running a sentence that starts with '='.
void append_sentence(const Sentence& sentence, const Vocabulary& vocabulary, std::string& text) {
  text += ",\"";
  for (const std::uint32_t word : sentence) {
    text += ' ';
    text += vocabulary.words[word] == "\"" ? "\"\"" : vocabulary.words[word];
  }
  text += '"';
}

std::string csv_header(const Examples& examples) {
  std::string text = "label";
  const auto* table = std::get_if<FeatureRows>(&examples.inputs);
  if (table == nullptr) return text + ",sentence1,sentence2\n";
  for (std::size_t i = 1; i <= table->features; ++i) text += fmt::format(",f{}", i);
  for (std::size_t i = 1; i <= examples.rewards.cols(); ++i) text += fmt::format(",reward{}", i);
  return text + '\n';
}

void append_inputs(const Examples& examples, std::size_t row, ExportFormat format,
                   std::string& text) {
  if (const auto* sentences = std::get_if<SentencePairs>(&examples.inputs)) {
    for (const Sentence& sentence : sentences->pairs[row])
      append_sentence(sentence, *sentences->vocabulary, text);
    return;
  }
  const auto& table = std::get<FeatureRows>(examples.inputs);
  if (format != ExportFormat::csv) {
    append_sparse(table.row(row), format, text);
    return;
  }
  append_cells(table.row(row), table.features, text);
  for (std::size_t arm = 0; arm < examples.rewards.cols(); ++arm) {
    text += ',';
    append_number(examples.rewards(row, arm), text);
  }
}

}  // namespace

void export_examples(const Examples& examples, int classes, ExportFormat format,
                     const std::function<void(std::string_view)>& write) {
  const bool plain =
      std::holds_alternative<FeatureRows>(examples.inputs) && examples.rewards.rows() == 0;
  if (!plain && format != ExportFormat::csv)
    refuse("real rewards and sentence pairs need --format csv");
  std::string text = format == ExportFormat::csv ? csv_header(examples) : "";
  for (std::size_t row = 0; row < examples.size(); ++row) {
    const int label = examples.labels[row];
    append_number(classes == 2 ? 2 * label - 1 : label + 1, text);
    append_inputs(examples, row, format, text);
    text += '\n';
    if (text.size() > (1U << 18U)) {
      write(text);
      text.clear();
    }
  }
  write(text);
}

}  // namespace beliefbench::data
