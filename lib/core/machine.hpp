// What this process may use of the machine, inside a container too.
#pragma once

#include <filesystem>
#include <string>

namespace beliefbench {

// The least of the machine's memory, the cgroup's limit and the limits on address space and data.
double memory_limit();
// What is left of that for runs on this many threads: less what the process holds already, what
// the threads reserve, and a twentieth for what no forecast counts.
double available_memory(int threads);
// The cgroup's CPU quota in cores, or infinity.
double cpu_quota();

// The limits of the cgroups (version 1 or 2) that a process is in, and of their ancestors.
struct CgroupLimits {
  double bytes;
  double cores;
};
CgroupLimits cgroup_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                           const std::filesystem::path& mount = "/sys/fs/cgroup");

// "1.5 GiB", "600 MiB"
std::string bytes_text(double bytes);

}  // namespace beliefbench
