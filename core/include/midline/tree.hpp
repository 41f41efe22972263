#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "midline/curve.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// A link from a cluster to one farther from the root.
struct Edge {
  std::size_t from;
  std::size_t to;
  /// The share of resamples whose tree has this edge, in this direction. NaN if none were drawn.
  double support;
};

/// Everything that defines a set of lineages: what a saved file holds.
struct TreeData {
  /// For each lineage, its clusters from its root to its leaf. There may be several roots.
  std::vector<std::vector<std::size_t>> paths;
  /// For each lineage, an open curve with cutoffs. All have one centre and scale.
  std::vector<Curve> curves;
  /// Each step of the paths, once.
  std::vector<Edge> edges;
  /// The standard deviation of rows towards another lineage, as a share of their own one's cutoff.
  double blur = 0;
  /// Points in the clusters that no rows join to a root, in the curves' centred and scaled
  /// coordinates. A row that is nearer to one of them than to every curve is on no lineage.
  Matrix islands{};
};

/// Where rows lie on a tree. The matrices have a column for each lineage.
struct Assignment {
  /// Arc length from the root. NaN exactly where the weight is 0.
  Matrix position;
  /// How well each lineage explains the row, beside the nearest: 1 on that one, and so on all that
  /// share the stretch. A dropped row has 0 on all, and so has one on an island.
  Matrix weights;
  /// The weighted mean of a row's positions.
  std::vector<double> mean_position;
  /// These two are for the nearest lineage. A row on an island is an outlier.
  std::vector<double> distance;
  std::vector<std::uint8_t> outlier;
};

/// Curves that leave their roots and part ways. It is immutable, and safe to share between threads.
class Tree {
 public:
  /// Throws InputError unless `data` is consistent.
  explicit Tree(TreeData data);

  [[nodiscard]] const TreeData& data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return data_.curves.size(); }
  /// The earliest version of the tree file that holds this tree: 2 with several roots, islands
  /// or a chart.
  [[nodiscard]] int file_version() const;
  /// The position up to which two lineages are one curve. 0 if their roots differ.
  [[nodiscard]] double shared_length(std::size_t first, std::size_t second) const;

  /// Places each row by its coordinates alone, independently of the other rows.
  [[nodiscard]] Assignment project(MatrixView points, const ProjectOptions& options = {}) const;

 private:
  TreeData data_;
};

}  // namespace midline
