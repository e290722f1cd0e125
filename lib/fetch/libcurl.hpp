// libcurl, loaded on first use: linking it and its thirty libraries would slow every start by half.
#pragma once

#include <curl/curl.h>

namespace beliefbench::fetch {

struct Libcurl {
  decltype(&curl_easy_init) init;
  decltype(&curl_easy_cleanup) cleanup;
  decltype(&curl_easy_setopt) set_option;
  decltype(&curl_easy_perform) perform;
  decltype(&curl_easy_getinfo) get_info;
  decltype(&curl_easy_strerror) describe;
  decltype(&curl_easy_escape) escape;
  decltype(&curl_free) release;
};

// Refuses where the library is not installed.
const Libcurl& libcurl();

}  // namespace beliefbench::fetch
