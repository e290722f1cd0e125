#include "core/machine.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>

#include "core/text.hpp"

namespace beliefbench {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();
constexpr double mebibyte = 1024.0 * 1024;

// The numbers at the start of a file. An absent one, "max" and -1 all mean no limit.
template <std::size_t Count>
std::array<double, Count> numbers_in(const fs::path& path) {
  std::ifstream file(path);
  std::array<double, Count> numbers{};
  for (double& number : numbers) {
    if (!(file >> number) || number < 0) number = unlimited;
  }
  return numbers;
}

void lower_to_folder(const fs::path& folder, CgroupLimits& limits) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"})
    limits.bytes = std::min(limits.bytes, numbers_in<1>(folder / name)[0]);
  const std::array version_1{numbers_in<1>(folder / "cpu.cfs_quota_us")[0],
                             numbers_in<1>(folder / "cpu.cfs_period_us")[0]};
  for (const auto& [quota, period] : {numbers_in<2>(folder / "cpu.max"), version_1}) {
    if (period < unlimited) limits.cores = std::min(limits.cores, quota / period);
  }
}

const CgroupLimits& own_cgroup() {
  static const CgroupLimits limits = cgroup_limits();
  return limits;
}

double page_bytes() { return static_cast<double>(::sysconf(_SC_PAGESIZE)); }

double resident_limit() {
  return std::min(static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * page_bytes(),
                  own_cgroup().bytes);
}

double soft_limit(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? unlimited : static_cast<double>(limit.rlim_cur);
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& membership, const fs::path& mount) {
  CgroupLimits limits{unlimited, unlimited};
  std::ifstream file(membership);
  // A line is "number:controllers:path". Version 2 names no controllers.
  for (std::string line; std::getline(file, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    const std::string& controllers = fields[1];
    if (!controllers.empty() && controllers != "memory" && !controllers.starts_with("cpu"))
      continue;
    fs::path folder = mount / controllers;
    lower_to_folder(folder, limits);
    for (const fs::path& part : fs::path(fields[2]).relative_path())
      lower_to_folder(folder /= part, limits);
  }
  return limits;
}

double memory_limit() {
  return std::min({resident_limit(), soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)});
}

double available_memory(int threads) {
  // In pages: the address space, the resident part, three others, and the data.
  const auto held = numbers_in<6>("/proc/self/statm");
  const auto left = [&](double limit, double pages) {
    return 0.95 * limit - (pages < unlimited ? pages * page_bytes() : 0);
  };
  // A further thread maps a stack of 8 MiB, and the allocator reserves 64 MiB for it.
  const double others = threads - 1;
  return std::max(0.0, std::min({left(resident_limit(), held[1]),
                                 left(soft_limit(RLIMIT_AS), held[0]) - others * 72 * mebibyte,
                                 left(soft_limit(RLIMIT_DATA), held[5]) - others * 8 * mebibyte}));
}

double cpu_quota() { return own_cgroup().cores; }

std::string bytes_text(double bytes) {
  if (bytes < 1024 * mebibyte) return fmt::format("{:.0f} MiB", bytes / mebibyte);
  return fmt::format("{:.1f} GiB", bytes / 1024 / mebibyte);
}

}  // namespace beliefbench
