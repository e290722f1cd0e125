#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace beliefbench::data {

// reserve(), on huge pages where the system has them: filling a fresh array of tens of megabytes
// otherwise spends most of its time in page faults.
template <class T>
void reserve_large(std::vector<T>& array, std::size_t size) {
  if (size <= array.capacity()) return;
  std::vector<T> larger;
  larger.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  if (const std::size_t bytes = size * sizeof(T); bytes >= 2 * page) {
    auto* first = reinterpret_cast<char*>(larger.data());
    const std::size_t skipped = page - reinterpret_cast<std::uintptr_t>(first) % page;
    ::madvise(first + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
  }
#endif
  larger.assign(array.begin(), array.end());
  array.swap(larger);
}

}  // namespace beliefbench::data
