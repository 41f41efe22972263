#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace midline {

/// A reason to doubt a fit.
struct Finding {
  /// One of not_converged, start_sensitive, smoothing_sensitive, tied_projections,
  /// single_point_bend, outliers, gap, loop, branching, no_curve and unequal_scales. Lineages also
  /// have disconnected, split_cluster, weak_edge, scattered_cluster, mixed_cluster and
  /// unlabelled_branch.
  std::string kind;
  /// A plain sentence. It names no row or column, as each language counts and names them its own
  /// way.
  std::string message;
  /// What to try, as a sentence.
  std::string advice;
  /// The measurements behind it, by name.
  std::vector<std::pair<std::string, double>> evidence{};
  /// The rows involved, from 0. Empty when it concerns the fit as a whole.
  std::vector<std::size_t> rows{};
  /// The column involved, from 0.
  std::optional<std::size_t> column{};
  /// The clusters involved, as indices into the labels of a set of lineages.
  std::vector<std::size_t> clusters{};
};

}  // namespace midline
