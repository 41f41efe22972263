#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "midline/diagnose.hpp"

namespace midline {

/// The curve fitted again with the rows reweighted at random. Its positions are brought to the
/// fit's scale as offset + slope * position; on a loop that wraps round.
struct Replicate {
  Curve curve;
  double offset;
  double slope;
};

/// Plain data, so that any language can store it.
struct Bootstrap {
  /// The fit's.
  Curve curve;
  /// What the replicates scatter about: the fit's curve, or with very many rows its refit on the
  /// sample that they were fitted to.
  Replicate centre;
  std::vector<Replicate> replicates;
};

/// A tube that holds the curve at each position, with some level of confidence.
struct Band {
  std::vector<double> position;
  /// The curve at those positions, in the data's units.
  Matrix points;
  /// In the units of a distance.
  std::vector<double> radius;
};

inline constexpr std::size_t kDefaultReplicates = 200;
inline constexpr std::size_t kMostReplicates = 10'000;

/// `points` and `options` must be those of the fit. The result depends on `options.seed`, and not
/// on the number of threads.
Bootstrap bootstrap(MatrixView points, const Fitted& fitted, const FitOptions& options,
                    std::size_t replicates = kDefaultReplicates,
                    const std::function<void()>& poll = {});

/// The lower and upper bound on the position of each of any rows, on the fit's scale; NaN for a
/// dropped row. On a loop the bounds lie either side of the position, so may pass 0 or the length.
/// It costs one projection of the rows for each replicate.
Matrix interval(const Bootstrap& bootstrap, MatrixView points, double level,
                const ProjectOptions& options = {});

Band band(const Bootstrap& bootstrap, double level);

}  // namespace midline
