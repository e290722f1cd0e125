#include "fetch/libcurl.hpp"

#include <dlfcn.h>

#include "core/error.hpp"

namespace beliefbench::fetch {
namespace {

template <class Function>
void look_up(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) refuse("the installed libcurl lacks {}; install a newer one", name);
}

Libcurl load() {
  void* library = dlopen("libcurl.so.4", RTLD_LAZY);
  if (library == nullptr) library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY);
  if (library == nullptr) refuse("downloads need libcurl.so.4; install the package libcurl4");
  Libcurl functions{};
  look_up(library, "curl_easy_init", functions.init);
  look_up(library, "curl_easy_cleanup", functions.cleanup);
  look_up(library, "curl_easy_setopt", functions.set_option);
  look_up(library, "curl_easy_perform", functions.perform);
  look_up(library, "curl_easy_getinfo", functions.get_info);
  look_up(library, "curl_easy_strerror", functions.describe);
  look_up(library, "curl_easy_escape", functions.escape);
  look_up(library, "curl_free", functions.release);
  return functions;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl loaded = load();
  return loaded;
}

}  // namespace beliefbench::fetch
