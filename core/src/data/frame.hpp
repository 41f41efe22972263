#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace midline {

/// The coordinates in which all work is done: (x - centre) / scale. Centring keeps the digits of
/// data with a large offset. The scale is 1 unless the columns are standardised.
struct Frame {
  std::vector<double> centre;
  std::vector<double> scale;

  static Frame identity(std::size_t dimensions) {
    return {std::vector<double>(dimensions, 0.0), std::vector<double>(dimensions, 1.0)};
  }

  /// These take any number of rows, one after another.
  void enter(std::span<double> rows) const {
    for (std::size_t at = 0; at < rows.size(); at += centre.size()) {
      for (std::size_t j = 0; j < centre.size(); ++j)
        rows[at + j] = (rows[at + j] - centre[j]) / scale[j];
    }
  }
  void leave(std::span<double> rows) const {
    for (std::size_t at = 0; at < rows.size(); at += centre.size()) {
      for (std::size_t j = 0; j < centre.size(); ++j)
        rows[at + j] = rows[at + j] * scale[j] + centre[j];
    }
  }
};

}  // namespace midline
