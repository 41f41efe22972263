#pragma once

#include <cstddef>
#include <vector>

namespace midline {

/// A feature's values without their rows, which is all that a shuffle depends on. They sum to 0
/// and their squares to 1.
struct Values {
  std::vector<double> listed;
  /// What the zeros of a sparse feature became, and how many there are.
  double zero = 0;
  std::size_t zeros = 0;

  [[nodiscard]] std::size_t size() const { return listed.size() + zeros; }
};

}  // namespace midline
