#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "data/groups.hpp"
#include "search/clusters/layout.hpp"
#include "support/random.hpp"

namespace midline {

/// What each part of a tree over clusters costs, in units of the clusters' thickness. The cost of
/// a tree is the sum over its links, its steps past a parent and its leaves. Copies are cheap.
class TreeCosts {
 public:
  TreeCosts(const Layout& layout, std::span<const Group> clusters, std::size_t root,
            const Workers& workers);

  /// The costs that other rows from the same clusters might have given.
  [[nodiscard]] TreeCosts resampled(Random& random) const;

  [[nodiscard]] std::size_t size() const { return gap_.rows(); }
  /// The few clusters that are the cheapest to link with this one.
  [[nodiscard]] std::span<const std::size_t> near(std::size_t cluster) const {
    return fixed_->near[cluster];
  }
  /// The empty space between two clusters. It is negative where they overlap.
  [[nodiscard]] double gap(std::size_t a, std::size_t b) const { return gap_[a][b]; }
  /// Whether rows of one have neighbours in the other, with no space to speak of between them.
  [[nodiscard]] bool touch(std::size_t a, std::size_t b) const;
  /// Whether their nearest rows are about as near as neighbours, however few those are.
  [[nodiscard]] bool meet(std::size_t a, std::size_t b) const { return fixed_->parting[a][b] < 1; }
  /// Whether it touches no other.
  [[nodiscard]] bool is_lone(std::size_t a) const;

  /// Makes it dear to go from a cluster to an earlier one. See `cluster_times`.
  void heed(std::span<const double> times);

  /// For going from `a` to `b`.
  [[nodiscard]] double link(std::size_t a, std::size_t b) const {
    return link_[a][b] + backwards_[a][b];
  }
  /// For reaching `child` by way of `parent`, when it is about as near to `grandparent`.
  [[nodiscard]] double detour(std::size_t grandparent, std::size_t parent, std::size_t child) const;
  /// For ending in `leaf`. It is dear where the rows have no tip, or lie along another branch.
  [[nodiscard]] double leaf(std::size_t grandparent, std::size_t parent, std::size_t leaf) const;

 private:
  struct Share {
    std::size_t cluster;
    double of_neighbours;
  };
  /// What resampling leaves alone.
  struct Fixed {
    Matrix apart;
    Matrix gap_error;
    Matrix shared;
    Matrix parting;
    std::vector<std::vector<std::size_t>> near;
    /// For each cluster and each of its `near`, the others that its far side lies along.
    std::vector<std::vector<std::vector<Share>>> alongside;
  };

  Matrix gap_;
  Matrix link_;
  Matrix backwards_;
  std::vector<bool> holds_tip_;
  std::shared_ptr<const Fixed> fixed_;
};

}  // namespace midline
