#include "fetch/fetch.hpp"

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
  LoopbackServer server{[this](const std::string& path) {
    const std::string good = http_response("abc");
    if (path == "/moved") return http_response("", 302, "Location: /good\r\n");
    if (path == "/loop") return http_response("", 302, "Location: /loop\r\n");
    if (path == "/wrong") return http_response("abd");
    if (path == "/cut" || (path == "/shaky" && failures_left-- > 0))
      return good.substr(0, good.size() - 1);
    if (path == "/busy" && failures_left-- > 0) return http_response("later", 503);
    if (path == "/packed") return http_response(pack("abc", "gzip"));
    return path == "/absent" ? http_response("no", 404) : std::string(good);
  }};
  fetch::Settings settings{.mirror = {}, .first_pause = std::chrono::milliseconds(1)};

  // One edition for each path.
  [[nodiscard]] data::Manifest manifest(const Paths& paths) const {
    data::Manifest made;
    for (const std::string& path : paths) {
      data::ManifestFile file;
      file.path = "set/a b" + std::to_string(made.parts["rows"].size());
      file.url = server.url(path);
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

TEST_CASE_METHOD(Publisher, "a failed download leaves nothing behind") {
  const auto [path, message, requests] = GENERATE(
      table<std::string, std::string, std::size_t>({{"/absent", "404", 1},
                                                    {"/cut", "cannot download", 4},
                                                    {"/wrong", "does not have the checksum", 1},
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
