#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/stretches.hpp"
#include "search/problem.hpp"

namespace midline {

/// Enough of the rows to judge a curve by: some from end to end of each pass, and some of those
/// that have no time.
struct Excerpt {
  Excerpt(const Problem& problem, const Rows& rows, const Passes& passes);

  [[nodiscard]] ProjectOptions options(bool timed = true) const;
  /// Where the rows lie on a curve, under their times or free of them.
  [[nodiscard]] Projection on(const Curve& curve, bool timed = true) const {
    return curve.project(points, options(timed));
  }
  /// See `concordance`. This is the mean over the passes, by their rows.
  [[nodiscard]] double concordance_of(const Curve& curve, std::span<const double> positions) const;

  /// In the data's units.
  Matrix points;
  std::vector<double> time;
  std::vector<std::int32_t> labels;
  std::vector<std::size_t> source;
  int threads;
};

/// From 1 if the rows of a pass only move on along the curve as their times rise, to -1 if they
/// only move back.
double concordance(const Curve& curve, std::span<const double> positions, const Passes& passes,
                   std::size_t which);

double median_distance(const Projection& rows);

}  // namespace midline
