#include "fetch/fetch.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>

#include "data/fixtures.hpp"
#include "fetch/loopback_server.hpp"

namespace beliefbench::test {
namespace {

using Files = std::map<std::string, std::string>;
using Paths = std::vector<std::string>;

const char* const abc_checksum =
    "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

// Every address in these tests is this fixture's own server.
struct Publisher {
  Folder folder;
  int failures_left = 2;
  LoopbackServer server{[this](const std::string& path) -> std::string {
    const std::string good = http_response("abc");
    if (path == "/moved") return http_response("", 302, "Location: /good\r\n");
    if (path == "/loop") return http_response("", 302, "Location: /loop\r\n");
    if (path == "/wrong") return http_response("abd");
    if (path == "/cut" || (path == "/shaky" && failures_left-- > 0))
      return good.substr(0, good.size() - 1);
    if (path == "/busy" && failures_left-- > 0) return http_response("later", 503);
    if (path == "/trickle" || path == "/replaced") return trickle(path == "/replaced");
    if (path == "/limited" && failures_left-- > 1)
      return http_response("", 429, "Retry-After: 1\r\n");
    if (path == "/closed") return http_response("", 503, "Retry-After: 86400\r\n");
    if (path == "/login") return http_response("\n<!DOCTYPE html><form>Log in</form>");
    if (path == "/packed") return http_response(pack("abc", "gzip"));
    return path == "/absent" ? http_response("no", 404) : std::string(good);
  }};
  fetch::Settings settings{.mirror = {}, .first_pause = std::chrono::milliseconds(1)};

  // Hangs up after each byte. If the file is `replaced`, its first version is "xyz".
  std::string trickle(bool replaced) {
    const bool old = replaced && server.requests().size() == 1;
    const std::string tag = old ? "\"old\"" : "\"new\"";
    const std::string range = server.header("If-Range") == tag ? server.header("Range") : "";
    const std::size_t from = range.empty() ? 0 : std::stoul(range.substr(6));
    const std::string part = from > 0 ? fmt::format("Content-Range: bytes {}-2/3\r\n", from) : "";
    const std::string whole = http_response(std::string(old ? "xyz" : "abc").substr(from),
                                            from > 0 ? 206 : 200, part + "ETag: " + tag + "\r\n");
    return whole.substr(0, whole.size() - (2 - from));
  }

  // One edition for each path.
  [[nodiscard]] data::Manifest manifest(const Paths& paths) const {
    data::Manifest made;
    for (const std::string& path : paths) {
      data::ManifestFile file;
      file.path = "set/a b" + std::to_string(made.parts["rows"].size());
      file.urls = {server.url(path)};
      file.checksum = abc_checksum;
      made.parts["rows"].push_back({"", {file}, ""});
    }
    return made;
  }

  void get(const data::Manifest& wanted) const {
    fetch::fetch_dataset(wanted, data::Store(folder.path()), settings);
  }

  [[nodiscard]] Files stored() const {
    Files files;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / "set")) {
      std::ifstream in(entry.path());
      files[entry.path().filename()] = {std::istreambuf_iterator<char>(in), {}};
    }
    return files;
  }
};

TEST_CASE_METHOD(Publisher, "a download follows redirects, shows progress, and happens once") {
  std::uint64_t shown = 0;
  settings.progress = [&](std::uint64_t bytes, std::uint64_t /*total*/) { shown = bytes; };
  get(manifest({"/moved"}));
  get(manifest({"/moved"}));
  CHECK(stored() == Files{{"a b0", "abc"}});
  CHECK(server.requests() == Paths{"/moved", "/good"});
  CHECK(shown == 3);
}

TEST_CASE_METHOD(Publisher, "what may pass is retried") {
  get(manifest({GENERATE("/shaky", "/busy")}));
  CHECK(stored() == Files{{"a b0", "abc"}});
  CHECK(server.requests().size() == 3);
}

TEST_CASE_METHOD(Publisher, "a cut transfer is resumed, unless the file has changed") {
  const auto [path, requests] =
      GENERATE(table<std::string, std::size_t>({{"/trickle", 3}, {"/replaced", 4}}));
  settings.retries = requests - 2;
  get(manifest({path}));
  CHECK(stored() == Files{{"a b0", "abc"}});
  CHECK(server.requests().size() == requests);
}

TEST_CASE_METHOD(Publisher, "a retry waits as long as the server asks") {
  const auto start = std::chrono::steady_clock::now();
  get(manifest({"/limited"}));
  CHECK(std::chrono::steady_clock::now() - start >= std::chrono::seconds(1));
  CHECK(server.requests().size() == 2);
}

TEST_CASE_METHOD(Publisher,
                 "a login page is refused without a checksum, and the next address is tried") {
  data::Manifest unchecked = manifest({"/login"});
  data::ManifestFile& file = unchecked.parts["rows"][0].files[0];
  file.checksum.clear();
  CHECK_THROWS_SAYING(get(unchecked), "log in");
  CHECK(stored().empty());
  file.urls.push_back(server.url("/good"));
  get(unchecked);
  CHECK(stored() == Files{{"a b0", "abc"}});
}

TEST_CASE_METHOD(Publisher, "a failed download leaves nothing behind") {
  const auto [path, message, requests] = GENERATE(
      table<std::string, std::string, std::size_t>({{"/absent", "404", 1},
                                                    {"/cut", "cannot download", 4},
                                                    {"/wrong", "does not have the checksum", 1},
                                                    {"/closed", "asks to wait 86400 seconds", 1},
                                                    {"/login", "gave a web page", 1},
                                                    {"/loop", "redirects", 11}}));
  CHECK_THROWS_SAYING(get(manifest({path})), message);
  CHECK(stored().empty());
  CHECK(server.requests().size() == requests);
}

TEST_CASE_METHOD(Publisher, "a damaged file is replaced only by an intact one") {
  folder.write("set/a b0", "ab");
  CHECK_THROWS(get(manifest({"/wrong"})));
  CHECK(stored() == Files{{"a b0", "ab"}});
  get(manifest({"/good"}));
  CHECK(stored() == Files{{"a b0", "abc"}});
}

TEST_CASE_METHOD(Publisher, "the next edition stands in for one that is gone") {
  get(manifest({"/absent", "/good"}));
  CHECK(stored() == Files{{"a b1", "abc"}});
}

TEST_CASE_METHOD(Publisher, "a mirror stands in for the publisher") {
  settings.mirror = server.url("/mirror/");
  get(manifest({"/good"}));
  CHECK(server.requests() == Paths{"/mirror/set/a%20b0"});
}

TEST_CASE_METHOD(Publisher, "a file that was packed anew is checked by its content") {
  data::Manifest repacked = manifest({"/packed"});
  CHECK_THROWS_SAYING(get(repacked), "checksum");
  repacked.parts["rows"][0].files[0].unpacked_checksum = abc_checksum;
  get(repacked);
  CHECK(stored().size() == 1);
}

}  // namespace
}  // namespace beliefbench::test
