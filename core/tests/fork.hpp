#pragma once

#include <algorithm>
#include <string>

#include "midline/lineages.hpp"
#include "samples.hpp"

namespace midline::samples {

/// A stem from (0, 0) to (1, 0), and two arms of length 1 at `angle` to either side. Each of the
/// three is cut into `pieces` clusters, and `truth` is the distance from the origin along them.
struct Fork {
  Fork(std::size_t rows, std::size_t cols, double noise, double angle, int pieces) {
    Random random(7, 0);
    points = normal(rows, cols, random);
    scale_by(points.values(), noise);
    for (std::size_t i = 0; i < rows; ++i) {
      const int part = static_cast<int>(i % 3);
      const double t = random.uniform();
      points[i][0] += part == 0 ? t : 1 + t * std::cos(angle);
      points[i][1] += part == 0 ? 0 : (part == 1 ? t : -t) * std::sin(angle);
      clusters.push_back(part * pieces + static_cast<int>(t * pieces));
      truth.push_back(part == 0 ? t : 1 + t);
    }
  }

  [[nodiscard]] LineageOptions options(const std::string& root = "0") const {
    LineageOptions result;
    result.clusters = clusters;
    for (int k = 0; k <= std::ranges::max(clusters); ++k)
      result.labels.push_back(std::to_string(k));
    result.root_label = root;
    result.resamples = 20;
    return result;
  }

  Matrix points;
  std::vector<std::int32_t> clusters;
  std::vector<double> truth;
};

}  // namespace midline::samples
