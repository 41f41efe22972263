#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "midline/tree.hpp"
#include "solve/estimate.hpp"

namespace midline {

/// Fitted lineages, cut into the stretch of each cluster, to start from when the same clusters are
/// joined in that way or another.
class Stretches {
 public:
  /// `groups` has every cluster by its number, in the frame of the curves.
  Stretches(Tree tree, std::span<const Group> groups);

  [[nodiscard]] const Tree& tree() const { return tree_; }
  /// Vertices in the cluster at this stage of any path. They follow a fitted curve as far towards
  /// each neighbour as the fitted tree has that step.
  [[nodiscard]] Matrix vertices(const std::vector<std::size_t>& path, std::size_t stage) const;

 private:
  Tree tree_;
  /// For each lineage, the median position of each of its clusters.
  std::vector<std::vector<double>> middles_;
};

/// Lineages in the solver's form, ready to be fitted to other weights of the same rows.
struct Regrown {
  /// The tree of one root.
  struct Part {
    /// Its places among all the paths.
    std::vector<std::size_t> lineages;
    Routes routes;
    Shape shape;
    Smoothness smoothness;
  };

  /// With a copy of a fitted curve in the place of each lineage's.
  Tree blank;
  /// See TreeFinalist.
  double spread;
  std::vector<Part> parts{};
};

/// The lineage of `tree` that best stands for a path: it goes through `cluster`, if any does, and
/// through most of the path's others.
std::size_t counterpart(const Tree& tree, const std::vector<std::size_t>& path,
                        std::size_t cluster);

/// Lineages along `paths`, a few steps from the fitted ones, whose `df` they take. Empty if one
/// would have no length. Throws InputError unless the paths are trees over the fitted clusters.
std::optional<Regrown> regrow(const Stretches& fitted, const Routes& paths,
                              std::span<const double> df, double spread,
                              std::span<const Group> groups);

/// The lineages after a few more steps, on these groups.
Tree refitted(const Regrown& start, std::span<const Group> groups);

}  // namespace midline
