#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace beliefbench::data {

class Digest {
 public:
  // `algorithm` is OpenSSL's name for it: "sha256", "sha1", "md5".
  explicit Digest(const std::string& algorithm = "sha256");

  void add(std::string_view bytes);
  // Of all bytes so far, in lower-case hexadecimal.
  [[nodiscard]] std::string hex() const;

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace beliefbench::data
