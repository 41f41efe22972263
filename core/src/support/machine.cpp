#include "midline/machine.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <thread>
#include <vector>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <unistd.h>
#endif
#ifdef __linux__
#include <sched.h>
#endif

namespace midline {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

/// Each source writes "no limit" as something that is not a positive number: max, -1 or 0.
double as_limit(double value) { return value > 0 ? value : double{kNoLimit}; }

/// The first number in a file, over the second if it has one.
double limit_in(const std::string& file) {
  std::ifstream text(file);
  double amount = 0;
  double per = 0;
  text >> amount >> per;
  return as_limit(per > 0 ? amount / per : amount);
}

/// The folders of the process's control group for a controller, and of all that hold it. Version 2
/// has one hierarchy, with the controller "".
std::vector<std::string> groups(const std::string& root, const std::string& controller) {
  const std::string mount = root + "/sys/fs/cgroup/" + controller;
  std::vector<std::string> folders = {mount};
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string line; std::getline(lines, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    const std::string listed = ',' + line.substr(first, second - first) + ',';
    if (listed.find(',' + controller + ',') == std::string::npos) continue;
    for (std::string path = line.substr(second + 1); path.size() > 1 && path[0] == '/';
         path.resize(path.rfind('/')))
      folders.push_back(mount + path);
  }
  return folders;
}

double machine_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

double machine_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return as_limit(static_cast<double>(status.ullTotalPhys));
#else
  return as_limit(static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                  static_cast<double>(sysconf(_SC_PAGESIZE)));
#endif
}

double limit_from(const char* variable) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): only read
  return as_limit(text == nullptr ? 0 : std::strtod(text, nullptr));
}

struct GroupLimits {
  double cores = kNoLimit;
  double memory = kNoLimit;
};

GroupLimits group_limits(const std::string& root) {
  GroupLimits least;
  for (const std::string& folder : groups(root, "")) {
    least.cores = std::min(least.cores, limit_in(folder + "/cpu.max"));
    least.memory = std::min(least.memory, limit_in(folder + "/memory.max"));
  }
  for (const std::string& folder : groups(root, "cpu")) {
    const double quota = limit_in(folder + "/cpu.cfs_quota_us");
    if (std::isfinite(quota))
      least.cores = std::min(least.cores, quota / limit_in(folder + "/cpu.cfs_period_us"));
  }
  for (const std::string& folder : groups(root, "memory"))
    least.memory = std::min(least.memory, limit_in(folder + "/memory.limit_in_bytes"));
  return least;
}

}  // namespace

Resources available_resources(const std::string& root) {
  static const GroupLimits own = group_limits("");
  const GroupLimits group = root.empty() ? own : group_limits(root);
  // joblib, Dask and batch systems hand each process its share of the cores in OMP_NUM_THREADS.
  const double cores = std::min({machine_cores(), group.cores, limit_from("OMP_NUM_THREADS")});
  return {
      static_cast<std::size_t>(std::max(1.0, std::ceil(cores))),
      std::min({machine_memory(), group.memory, std::ldexp(limit_from("SLURM_MEM_PER_NODE"), 20)})};
}

}  // namespace midline
