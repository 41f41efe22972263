#pragma once

#include <cmath>

#include "model/blur.hpp"

namespace midline {

/// A row's weight on a lineage whose squared distance exceeds that of its nearest by `excess`: the
/// likelihood ratio under normal noise with this deviation, and 0 once that is negligible.
inline double membership(double excess, double deviation) {
  if (excess <= 0) return 1;
  const double squared = excess / (deviation * deviation);
  return squared < kMostDeviations * kMostDeviations ? std::exp(-squared / 2) : 0;
}

}  // namespace midline
