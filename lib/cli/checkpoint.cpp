#include "cli/checkpoint.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "data/io/digest.hpp"
#include "report/model/storage.hpp"

namespace beliefbench::cli {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) {
  data::Digest sum;
  sum.add(bytes);
  return sum.hex();
}

std::string checkpoint_heading(std::string_view body) {
  return fmt::format("beliefbench checkpoint 1 {}\n", digest(body));
}

std::optional<std::string> load_payload(const fs::path& path, const std::string& identity) {
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return std::nullopt;
  const std::string text = read_input(path);
  const std::string_view body = std::string_view(text).substr(text.find('\n') + 1);
  if (text.starts_with(checkpoint_heading(body)) && body.starts_with(identity + '\n')) {
    return std::string(body.substr(identity.size() + 1));
  }
  print_note(fmt::format("warning: '{}' is damaged; its run starts again", path.string()));
  return std::nullopt;
}

bool save_payload(const fs::path& path, const std::string& identity, std::string_view payload) {
  const std::string body = (identity + '\n').append(payload);
  try {
    write_file(path, checkpoint_heading(body) + body);
    return true;
  } catch (const InputError& error) {
    print_note(fmt::format("warning: {}; going on without this checkpoint", error.what()));
    return false;
  }
}

}  // namespace

Checkpoint::Checkpoint(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) refuse("--checkpoint: cannot create '{}': {}", folder_.string(), error.message());
  check_output(folder_ / "probe");
}

std::optional<report::Run> Checkpoint::load_run(const std::string& identity) const {
  const fs::path path = path_of(identity, ".run");
  const std::optional<std::string> text = load_payload(path, identity);
  if (!text) return std::nullopt;
  return report::parse_run(*text, path.string());
}

std::string Checkpoint::load_state(const std::string& identity) const {
  return load_payload(path_of(identity, ".state"), identity).value_or("");
}

void Checkpoint::save_run(const std::string& identity, const report::Run& run) const {
  if (!save_payload(path_of(identity, ".run"), identity, report::to_json(run))) return;
  std::error_code ignored;
  fs::remove(path_of(identity, ".state"), ignored);
}

void Checkpoint::save_state(const std::string& identity, std::string_view state) const {
  save_payload(path_of(identity, ".state"), identity, state);
}

std::size_t Checkpoint::saved_runs() const {
  return static_cast<std::size_t>(
      std::count_if(fs::directory_iterator(folder_), fs::directory_iterator(),
                    [](const auto& entry) { return entry.path().extension() == ".run"; }));
}

fs::path Checkpoint::path_of(const std::string& identity, std::string_view extension) const {
  return folder_ / digest(identity).substr(0, 32).append(extension);
}

}  // namespace beliefbench::cli
