#include "midline/machine.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace midline {
namespace {

Resources under(const std::string& name, const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = std::filesystem::path(testing::TempDir()) / name;
  for (const auto& [file, text] : files) {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text << '\n';
  }
  const Resources found = available_resources(root.string());
  std::filesystem::remove_all(root);
  return found;
}

TEST(Resources, AreTheLeastThatAnyEnclosingGroupAllows) {
  const Resources found = under("midline-v2", {{"proc/self/cgroup", "0::/job/step"},
                                               {"sys/fs/cgroup/job/cpu.max", "50000 100000"},
                                               {"sys/fs/cgroup/job/memory.max", "4096"},
                                               {"sys/fs/cgroup/job/step/cpu.max", "max 100000"},
                                               {"sys/fs/cgroup/job/step/memory.max", "max"}});
  EXPECT_EQ(found.cores, 1U);
  EXPECT_EQ(found.memory, 4096);
}

TEST(Resources, HaveTheMachinesMemoryWhereNoGroupLimitsIt) {
  const double memory = under("midline-none", {}).memory;
  EXPECT_GT(memory, 1e8);
  EXPECT_LT(memory, 1e15);
}

TEST(Resources, AreAlsoReadFromVersionOneGroups) {
  const Resources found =
      under("midline-v1", {{"proc/self/cgroup", "4:memory:/a\n3:cpu,cpuacct:/"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"},
                           {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "8192"}});
  EXPECT_EQ(found.cores, 1U);
  EXPECT_EQ(found.memory, 8192);
}

}  // namespace
}  // namespace midline
