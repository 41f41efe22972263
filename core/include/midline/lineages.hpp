#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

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
  /// Where the lineages begin: the label of a cluster, or else rows (from 0), which stand for the
  /// cluster that holds most of them.
  std::optional<std::string> root_label;
  std::vector<std::size_t> root_rows;
  /// The labels of clusters that must be leaves. Others may be leaves too.
  std::vector<std::string> ends;
  /// The flexibility of the longest lineage; all are smoothed over the same length. Chosen from the
  /// data when empty.
  std::optional<double> df;
  /// Divide each column by its standard deviation first.
  bool standardize = false;
  /// Rows with missing values shape neither the tree nor the curves. This says how they are placed.
  Missing missing = Missing::kError;
  /// How many resamples measure the support of the edges.
  std::size_t resamples = kDefaultResamples;
  std::uint64_t seed = 0;
  /// 0 uses every core that the process may run on. The result does not depend on it.
  int threads = 0;
};

struct Lineages {
  /// Lineages with more clusters come first, then those whose leaf has the earlier label.
  Tree tree;
  /// The same as `tree.project(points)`.
  Assignment rows{};
  /// Each row's cluster where they were found, and otherwise empty. They are numbered from 0, the
  /// root. A dropped row has -1.
  std::vector<std::int32_t> clusters{};
  /// A row for each cluster, in the data's units. NaN for one with no rows.
  Matrix centres{};
  /// Edges that some resamples have and the tree lacks, the best supported first.
  std::vector<Edge> rivals{};
  /// The degrees of freedom of each lineage.
  std::vector<double> df{};
  /// Sentences for the user, such as that an edge has little support.
  std::vector<std::string> warnings{};
};

/// Joins the clusters in a tree, and fits a smooth curve from the root to each leaf. Throws
/// InputError for input that cannot be used. `poll` is called often on the calling thread; throw
/// from it to cancel.
Lineages lineages(MatrixView points, const LineageOptions& options,
                  const std::function<void()>& poll = {});

}  // namespace midline
