#pragma once

#include <cstddef>
#include <string>

namespace midline {

/// What this process may use: the machine's, or less in a container or a batch job.
struct Resources {
  std::size_t cores;
  /// In bytes. Infinite if it is not known.
  double memory;
};

/// Under Linux, control groups are looked for beneath `root`.
Resources available_resources(const std::string& root = "");

}  // namespace midline
