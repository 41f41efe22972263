#include "search/clusters/contacts.hpp"

#include <algorithm>
#include <cmath>

#include "graph/neighbours.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

constexpr std::size_t kLinks = 10;
/// A gap is measured from this many rows, so that one stray does not close it.
constexpr std::size_t kNearestRows = 3;

std::vector<double> column(const Matrix& matrix, std::size_t j) {
  std::vector<double> values(matrix.rows());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = matrix[i][j];
  return values;
}

double mean_root_of_least(std::vector<double> squared) {
  const std::size_t count = std::min(kNearestRows, squared.size());
  std::partial_sort(squared.begin(), squared.begin() + static_cast<std::ptrdiff_t>(count),
                    squared.end());
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) total += std::sqrt(squared[i]);
  return total / real(count);
}

}  // namespace

void Stacked::add(const Matrix& rows, std::size_t most) {
  for (std::size_t i = 0; i < std::min(most, rows.rows()); ++i) points.append(rows[i]);
  cluster_of.resize(points.rows(), clusters());
  begins.push_back(points.rows());
}

Contacts::Contacts(const Stacked& all, double least_spacing, const Workers& workers)
    : rows_(all.clusters()),
      spacing_(all.clusters(), least_spacing),
      nearest_(all.clusters(), all.clusters()),
      links_(nearest_) {
  const auto neighbours = nearest_neighbours(all.points, kLinks, workers);
  const PointSet everything(all.points);

  workers.run(all.clusters(), [&](std::size_t a) {
    PointSet set = everything;
    Rows& own = rows_[a];
    own.squared = Matrix(all.size(a), all.clusters());
    own.neighbours.resize(all.size(a));
    std::vector<double> within;
    for (std::size_t i = 0; i < all.size(a) && !neighbours.empty(); ++i) {
      set.measure(all.points[all.begins[a] + i]);
      for (std::size_t b = 0; b < all.clusters(); ++b) {
        const auto squared = set.squared_distances().subspan(all.begins[b], all.size(b));
        double least = kInfinity;
        for (std::size_t k = 0; k < squared.size(); ++k) {
          if (b != a || k != i) least = std::min(least, squared[k]);
        }
        own.squared[i][b] = least;
      }
      if (all.size(a) > 1) within.push_back(std::sqrt(own.squared[i][a]));
      for (const Link& link : neighbours[all.begins[a] + i]) {
        own.neighbours[i].push_back(all.cluster_of[link.to]);
        links_[a][all.cluster_of[link.to]] += 1 / real(neighbours[0].size());
      }
    }
    if (!within.empty()) spacing_[a] = std::max(least_spacing, quantile(within, 0.5));
    for (std::size_t b = 0; b < all.clusters(); ++b)
      nearest_[a][b] = mean_root_of_least(column(own.squared, b));
  });
}

double Contacts::nearest(std::size_t a, std::size_t b) const {
  return (nearest_[a][b] + nearest_[b][a]) / 2;
}

double Contacts::spacing(std::size_t a, std::size_t b) const {
  return std::max(spacing_[a], spacing_[b]);
}

double Contacts::gap(std::size_t a, std::size_t b) const {
  return std::sqrt(std::max(0.0, square(nearest(a, b)) - square(spacing(a, b))));
}

double Contacts::shared(std::size_t a, std::size_t b) const {
  return (links_[a][b] + links_[b][a]) /
         real(std::min(rows_[a].neighbours.size(), rows_[b].neighbours.size()));
}

// A small cluster cannot hold all its rows' neighbours, so only the nearest few count there.
std::vector<double> Contacts::beyond(std::size_t cluster, std::size_t other) const {
  const Rows& own = rows_[cluster];
  const std::vector<std::size_t> order = sorted_order(column(own.squared, other));
  const std::size_t half = order.size() / 2;
  const std::size_t links = std::min(half, own.neighbours[0].size());
  std::vector<double> shares(rows_.size());
  for (std::size_t rank = half; rank < order.size(); ++rank) {
    for (std::size_t k = 0; k < links; ++k)
      shares[own.neighbours[order[rank]][k]] += 1 / real(links * (order.size() - half));
  }
  return shares;
}

}  // namespace midline
