#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "midline/bootstrap.hpp"
#include "midline/lineages.hpp"

// `diagnose` and `bootstrap` for lineages. `points` and `options` must be those that they were
// fitted with. Of the options, only the clusters, weights, missing, seed and threads are read. Both
// throw InputError if the columns do not match, or a cluster of the tree has no rows.

namespace midline {

/// A plausible tree with curves of its own, as flexible as the fitted ones.
struct TreeRefit {
  Tree tree;
  /// These two are as in PlausibleTree.
  double share;
  double agreement;
  /// The rank correlation between its rows' mean positions and those on the fitted tree.
  double order_agreement;
};

struct TreeDiagnosis {
  /// These two are the same as the lineages'.
  Verdict verdict;
  std::vector<Finding> findings;
  /// The fitted tree, then the others that resamples chose most often.
  std::vector<TreeRefit> trees;
  /// The number of rows that the refits used.
  std::size_t rows_used;
};

TreeDiagnosis diagnose(MatrixView points, const Lineages& found, const LineageOptions& options,
                       const std::function<void()>& poll = {});

/// A plausible tree, fitted with the rows reweighted at random. Its positions are brought to the
/// fitted tree's scale as offset + slope * position.
struct TreeReplicate {
  Tree tree;
  double offset;
  double slope;
};

/// Plain data, so that any language can store it.
struct TreeBootstrap {
  /// The fitted one.
  Tree tree;
  /// What the replicates scatter about: that tree, refitted as they are but with even weights.
  TreeReplicate centre;
  std::vector<TreeReplicate> replicates;
};

/// Each plausible tree gets its share of the replicates. The result depends on `options.seed`, and
/// not on the number of threads.
TreeBootstrap bootstrap(MatrixView points, const Lineages& found, const LineageOptions& options,
                        std::size_t replicates = kDefaultReplicates,
                        const std::function<void()>& poll = {});

/// The lower and upper bound on each row's position on a lineage, or without one on its mean
/// position. NaN where that position is. It costs one projection of the rows for each replicate.
Matrix interval(const TreeBootstrap& bootstrap, MatrixView points, double level,
                std::optional<std::size_t> lineage = {}, const ProjectOptions& options = {});

}  // namespace midline
