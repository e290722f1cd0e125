#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace beliefbench::fetch {

struct Settings {
  std::string mirror;       // Stands in for every publisher. Laid out like a data folder.
  std::size_t retries = 3;  // In a row that bring nothing new.
  std::chrono::milliseconds first_pause{1000};  // Doubles from one retry to the next.
  std::chrono::seconds longest_wait{300};       // If a server asks for more, the download fails.
  std::function<void(const std::string&)> note = [](const std::string&) {};
  // `total` is 0 if the server does not say.
  std::function<void(std::uint64_t bytes, std::uint64_t total)> progress = [](auto, auto) {};
};

// Follows redirects, and retries what may pass: a cut connection, a stall, a busy server. A retry
// goes on where the last try stopped if the server allows it, and waits for as long as the server
// asks. `target` appears only once it is whole. Throws InputError.
void download(const std::string& url, const std::filesystem::path& target,
              const Settings& settings);

// `path` below `base`, with its blanks and other reserved characters encoded.
std::string join_url(std::string base, const std::string& path);

}  // namespace beliefbench::fetch
