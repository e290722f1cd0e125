#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace beliefbench::test {

// A web server on 127.0.0.1, for as long as it lives. It sends what `respond` returns for a
// request's path, byte for byte, and hangs up.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::function<std::string(const std::string& path)> respond);
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer();

  [[nodiscard]] std::string url(const std::string& path = "") const;
  // The paths asked for so far.
  std::vector<std::string> requests();
  // A header of the latest request, or nothing.
  std::string header(const std::string& name);

 private:
  void serve();

  std::function<std::string(const std::string&)> respond_;
  int socket_;
  int port_ = 0;
  std::mutex mutex_;
  std::vector<std::string> requests_;
  std::string latest_;
  std::thread thread_;
};

std::string http_response(const std::string& body, int status = 200,
                          const std::string& headers = "");

}  // namespace beliefbench::test
