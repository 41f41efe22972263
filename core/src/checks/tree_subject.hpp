#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "midline/tree_checks.hpp"
#include "search/tree_refit.hpp"

namespace midline {

/// Lineages under examination, back in the form in which they were fitted.
class TreeSubject {
 public:
  TreeSubject(MatrixView points, const Lineages& found, const LineageOptions& options,
              const std::function<void()>& poll);

  /// The mean positions of the probe's rows on any tree.
  [[nodiscard]] std::vector<double> positions_on(const Tree& tree) const;

  Workers workers;
  /// A sample of every cluster, by its number. Those off the tree are empty.
  std::vector<Group> groups;
  /// For each cluster, the number of its rows for which one in its group stands.
  std::vector<double> stands_for;
  /// A few rows that have a position, in the data's units, and their mean positions.
  Matrix probe;
  std::vector<double> positions;
  /// The plausible trees that could be laid out, the fitted one first, and a start for each.
  std::vector<PlausibleTree> plausible;
  std::vector<Regrown> starts;

 private:
  void draw(const Rows& rows, const Lineages& found, const LineageOptions& options);
  [[nodiscard]] Regrown nearest_start(const Stretches& fitted, std::span<const double> df) const;
};

/// `diagnose` and `bootstrap` for lineages that have no chart.
TreeDiagnosis diagnose_tree(MatrixView points, const Lineages& found, const LineageOptions& options,
                            const std::function<void()>& poll);
TreeBootstrap bootstrap_tree(MatrixView points, const Lineages& found,
                             const LineageOptions& options, std::size_t replicates,
                             const std::function<void()>& poll);

}  // namespace midline
