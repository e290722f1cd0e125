#include "fetch/loopback_server.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "core/text.hpp"

namespace beliefbench::test {

LoopbackServer::LoopbackServer(std::function<std::string(const std::string&)> respond)
    : respond_(std::move(respond)), socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  // A proxy would take the requests off this machine.
  ::setenv("no_proxy", "127.0.0.1", 1);  // NOLINT(concurrency-mt-unsafe): before the thread starts.
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (socket_ < 0 || ::bind(socket_, generic, size) != 0 || ::listen(socket_, 8) != 0 ||
      ::getsockname(socket_, generic, &size) != 0) {
    throw std::runtime_error("cannot listen on 127.0.0.1");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] { serve(); });
}

LoopbackServer::~LoopbackServer() {
  ::shutdown(socket_, SHUT_RDWR);
  thread_.join();
  ::close(socket_);
}

std::string LoopbackServer::url(const std::string& path) const {
  return fmt::format("http://127.0.0.1:{}{}", port_, path);
}

std::vector<std::string> LoopbackServer::requests() {
  const std::scoped_lock lock(mutex_);
  return requests_;
}

std::string LoopbackServer::header(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const std::size_t line = latest_.find("\n" + name + ": ");
  if (line == std::string::npos) return {};
  const std::size_t value = line + name.size() + 3;
  return latest_.substr(value, latest_.find('\r', value) - value);
}

void LoopbackServer::serve() {
  for (int client = 0; (client = ::accept(socket_, nullptr, nullptr)) >= 0; ::close(client)) {
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n") && ::read(client, &letter, 1) == 1;)
      request += letter;
    const std::vector<std::string> words = split(request, ' ');
    if (words.size() < 2) continue;
    {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(words[1]);
      latest_ = request;
    }
    const std::string response = respond_(words[1]);
    ::send(client, response.data(), response.size(), MSG_NOSIGNAL);
  }
}

std::string http_response(const std::string& body, int status, const std::string& headers) {
  return fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", status,
                     body.size(), headers, body);
}

}  // namespace beliefbench::test
