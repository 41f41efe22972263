#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "midline/finding.hpp"
#include "midline/tree.hpp"

namespace midline {

inline constexpr std::size_t kMostClusters = 500;
inline constexpr std::size_t kDefaultResamples = 100;
inline constexpr std::size_t kMostResamples = 10'000;

struct LineageOptions {
  /// Each row's cluster, as an index into `labels`, or negative if it has none. When this is empty
  /// the clusters are found from the rows.
  std::span<const std::int32_t> clusters;
  /// The clusters' distinct names. A cluster with no rows is passed over, and so is one that is
  /// scattered among the others.
  std::vector<std::string> labels;
  /// Where the lineages begin: the label of a cluster, or else rows (from 0). Rows that lie
  /// together stand for the cluster that holds most of them, and rows in several places for one in
  /// each.
  std::optional<std::string> root_label;
  std::vector<std::size_t> root_rows;
  /// The labels of more roots, beside `root_label`. Each root has a tree of its own.
  std::vector<std::string> other_roots;
  /// The labels of clusters that must be leaves. Others may be leaves too.
  std::vector<std::string> ends;
  /// The df of the most flexible lineage; all are smoothed over the same length. Chosen from the
  /// data when empty.
  std::optional<double> df;
  /// Divide each column by its standard deviation first.
  bool standardize = false;
  /// For each row a number that rises along the lineages, or NaN; or empty. The earliest rows are
  /// the root unless another is given, and edges keep from running back in time.
  std::span<const double> time;
  /// These three are as for a single curve.
  std::optional<LonLat> lonlat;
  std::span<const double> weights;
  Missing missing = Missing::kError;
  /// How many resamples measure the support of the edges.
  std::size_t resamples = kDefaultResamples;
  std::uint64_t seed = 0;
  /// 0 uses every core that the process may run on. The result does not depend on it.
  int threads = 0;
};

/// A way to join the clusters that some resamples chose.
struct PlausibleTree {
  /// As in TreeData.
  std::vector<std::vector<std::size_t>> paths;
  /// The share of the resamples that chose it. NaN if none were drawn.
  double share;
  /// From 0 to 1. Of the pairs of rows whose clusters this tree or the fitted one puts on one
  /// lineage, the share that both do, and in the same order.
  double agreement;
};

struct Lineages {
  /// Lineages with more clusters come first, then those whose leaf has the earlier label.
  Tree tree;
  /// The same as `tree.project(points)`.
  Assignment rows{};
  /// Each row's cluster where they were found or a label was split, and otherwise empty. Found ones
  /// are numbered from 0, a root. A row with none has -1.
  std::vector<std::int32_t> clusters{};
  /// The name of each cluster. A label that lies in several places gives way to its parts, such as
  /// "day 3 (1)" and "day 3 (2)". Found clusters are named by their numbers.
  std::vector<std::string> labels{};
  /// For each cluster, its label's index among those that were given. Empty for found clusters.
  std::vector<std::size_t> sources{};
  /// A row for each cluster, in the data's units. NaN for one with no rows.
  Matrix centres{};
  /// Edges that some resamples have and the tree lacks, the best supported first.
  std::vector<Edge> rivals{};
  /// The fitted tree, then up to 20 others, the most often chosen first.
  std::vector<PlausibleTree> plausible{};
  /// The degrees of freedom of each lineage.
  std::vector<double> df{};
  /// Whether the descent of every tree met its tolerance.
  bool converged = true;
  /// The doubts, gravest first, and then the notes.
  std::vector<Finding> findings{};
  /// Its stability is the mean agreement of the resamples' trees, and NaN without resamples.
  Verdict verdict{};
  /// The findings about the clusters as sentences, and one if `df` was not met.
  std::vector<std::string> warnings{};
};

/// Joins the clusters in a tree for each root, and fits a smooth curve to each leaf. Throws
/// InputError for input that cannot be used. `poll` is called often on the calling thread; throw
/// from it to cancel.
Lineages lineages(MatrixView points, const LineageOptions& options,
                  const std::function<void()>& poll = {});

}  // namespace midline
