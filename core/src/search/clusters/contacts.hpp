#pragma once

#include <cstddef>
#include <vector>

#include "midline/matrix.hpp"
#include "support/workers.hpp"

namespace midline {

/// Rows of several clusters, one cluster after another.
struct Stacked {
  Matrix points;
  std::vector<std::size_t> cluster_of;
  /// The row at which each cluster begins, and then the number of rows.
  std::vector<std::size_t> begins = {0};

  /// Adds a cluster, with no more than `most` of these rows.
  void add(const Matrix& rows, std::size_t most);
  [[nodiscard]] std::size_t clusters() const { return begins.size() - 1; }
  [[nodiscard]] std::size_t size(std::size_t cluster) const {
    return begins[cluster + 1] - begins[cluster];
  }
};

/// What the neighbour graph says about how clusters meet. It assumes nothing about their shapes.
class Contacts {
 public:
  /// No cluster may be empty. Rows are taken to be at least `least_spacing` apart.
  Contacts(const Stacked& all, double least_spacing, const Workers& workers);

  /// How far the few nearest rows of two clusters are from each other, and how far apart rows are
  /// within them.
  [[nodiscard]] double nearest(std::size_t a, std::size_t b) const;
  [[nodiscard]] double spacing(std::size_t a, std::size_t b) const;
  /// What is left of `nearest` once the noise that parts any two rows is taken out.
  [[nodiscard]] double gap(std::size_t a, std::size_t b) const;
  /// The links between two clusters, as a share of those that the smaller one has.
  [[nodiscard]] double shared(std::size_t a, std::size_t b) const;
  /// The share of neighbours that lie in each cluster, for the half of `cluster` that is farther
  /// from `other`.
  [[nodiscard]] std::vector<double> beyond(std::size_t cluster, std::size_t other) const;

 private:
  struct Rows {
    /// The squared distance from each row to the nearest other row of each cluster.
    Matrix squared;
    /// The clusters of each row's neighbours, nearest first.
    std::vector<std::vector<std::size_t>> neighbours;
  };

  std::vector<Rows> rows_;
  std::vector<double> spacing_;
  Matrix nearest_;
  Matrix links_;
};

}  // namespace midline
