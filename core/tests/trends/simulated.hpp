#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "midline/matrix.hpp"
#include "support/random.hpp"

namespace midline::simulated {

/// Crowded towards 0, and sparse towards 1.
inline std::vector<double> skewed_positions(std::size_t rows, Random& random) {
  std::vector<double> position(rows);
  for (double& value : position) value = square(random.uniform());
  return position;
}

/// Features with no trend. At a density of 1 they are normal, and otherwise skewed counts.
inline Matrix flat_features(std::size_t rows, std::size_t cols, double density, Random& random) {
  Matrix features(rows, cols);
  for (double& value : features.values()) {
    if (density == 1) {
      value = random.normal();
    } else if (random.uniform() < density) {
      value = std::ceil(std::exp(random.normal()));
    }
  }
  return features;
}

inline double share_below(const std::vector<double>& values, double level) {
  return static_cast<double>(std::ranges::count_if(values, [&](double p) { return p < level; })) /
         real(values.size());
}

}  // namespace midline::simulated
