#include "fetch/download.hpp"

#include <array>
#include <exception>
#include <memory>
#include <optional>
#include <thread>

#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "fetch/libcurl.hpp"

namespace beliefbench::fetch {
namespace {

struct Failure {
  std::string cause;
  bool may_pass = false;
};

class Transfer {
 public:
  Transfer(const std::filesystem::path& target, const Settings& settings)
      : file_(target), settings_(settings) {}

  std::optional<Failure> run(const std::string& url) {
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(libcurl().init(), libcurl().cleanup);
    if (!curl) return Failure{"libcurl does not start"};
    std::array<char, CURL_ERROR_SIZE> detail{};
    const auto set = [&](CURLoption option, auto value) {
      libcurl().set_option(curl.get(), option, value);
    };
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_USERAGENT, "beliefbench");
    set(CURLOPT_ERRORBUFFER, detail.data());
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 30L);
    set(CURLOPT_LOW_SPEED_LIMIT, 100L);  // A stall: under 100 bytes a second for a minute.
    set(CURLOPT_LOW_SPEED_TIME, 60L);
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &Transfer::advance);
    set(CURLOPT_XFERINFODATA, this);
    const CURLcode code = libcurl().perform(curl.get());
    if (pending_) std::rethrow_exception(pending_);
    if (code == CURLE_OK) {
      file_.commit();
      return std::nullopt;
    }
    long status = 0;
    libcurl().get_info(curl.get(), CURLINFO_RESPONSE_CODE, &status);
    return Failure{detail[0] != 0 ? detail.data() : libcurl().describe(code),
                   may_pass(code, status)};
  }

 private:
  static bool may_pass(CURLcode code, long status) {
    if (code == CURLE_HTTP_RETURNED_ERROR) return status >= 500 || status == 408 || status == 429;
    return code == CURLE_COULDNT_CONNECT || code == CURLE_PARTIAL_FILE ||
           code == CURLE_OPERATION_TIMEDOUT || code == CURLE_GOT_NOTHING ||
           code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR ||
           code == CURLE_SSL_CONNECT_ERROR || code == CURLE_HTTP2_STREAM;
  }

  // Exceptions must not cross the C library.
  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    auto& self = *static_cast<Transfer*>(context);
    try {
      self.file_.write({bytes, size});
      return size;
    } catch (...) {
      self.pending_ = std::current_exception();
      return 0;
    }
  }

  static int advance(void* context, curl_off_t total, curl_off_t bytes, curl_off_t /*to_send*/,
                     curl_off_t /*sent*/) {
    static_cast<Transfer*>(context)->settings_.progress(static_cast<std::uint64_t>(bytes),
                                                        static_cast<std::uint64_t>(total));
    return 0;
  }

  AtomicFile file_;
  const Settings& settings_;
  std::exception_ptr pending_;
};

}  // namespace

void download(const std::string& url, const std::filesystem::path& target,
              const Settings& settings) {
  std::chrono::milliseconds pause = settings.first_pause;
  for (std::size_t retry = 1;; ++retry) {
    const std::optional<Failure> failure = Transfer(target, settings).run(url);
    if (!failure) return;
    if (!failure->may_pass || retry > settings.retries)
      refuse("cannot download {}: {}", url, failure->cause);
    settings.note(fmt::format("{}; retry {} of {}", failure->cause, retry, settings.retries));
    std::this_thread::sleep_for(pause);
    pause = std::min(2 * pause, std::chrono::milliseconds(60'000));
  }
}

std::string join_url(std::string base, const std::string& path) {
  if (base.ends_with('/')) base.pop_back();
  for (const std::string& segment : split(path, '/')) {
    const std::unique_ptr<char, void (*)(void*)> encoded(
        libcurl().escape(nullptr, segment.c_str(), 0), libcurl().release);
    if (!encoded) throw std::bad_alloc();
    base.append("/").append(encoded.get());
  }
  return base;
}

}  // namespace beliefbench::fetch
