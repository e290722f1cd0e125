#include "core/memory.hpp"

#include <unistd.h>

#include "core/error.hpp"

namespace beliefbench {

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  constexpr double gibibyte = 1024.0 * 1024 * 1024;
  const double limit =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 4;
  if (bytes <= limit) return;
  refuse("{} needs {:.1f} GiB, and one run may take {:.1f} GiB here; {}", what, bytes / gibibyte,
         limit / gibibyte, remedy);
}

}  // namespace beliefbench
