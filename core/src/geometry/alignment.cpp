#include "geometry/alignment.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "support/numeric.hpp"

namespace midline {
namespace {

constexpr double kFewestNodes = 256;
constexpr double kMostNodes = 40'000;
/// Moving on costs this for each unit of length, beside a point's distance. It is too little to
/// hold a sequence back, and enough that it does not skip a loop to reach a strand as near.
constexpr double kPerAdvance = 0.1;
/// Past this many pairs of a point and a node, only the nodes near the best are kept in the race.
constexpr double kMostCells = 4e6;
constexpr double kLeastBeam = 512;

/// Nodes are taken this many at a time, with a bit of one word for each.
constexpr std::size_t kBlock = 64;

/// For one point: the nodes that were tried, and where their words begin.
struct Tried {
  std::size_t first_node;
  std::size_t first_word;
};

}  // namespace

Guide::Guide(const Path& path, double nodes)
    : nodes_(path.evenly_spaced(
          static_cast<std::size_t>(std::clamp(nodes, kFewestNodes, kMostNodes)))),
      closed_(path.closed()),
      spacing_(path.length() / real(nodes_.rows() - (closed_ ? 0 : 1))) {}

Anchor Guide::beside(std::size_t node, Point point) const {
  const std::size_t count = nodes_.rows();
  Anchor best{0, kInfinity};
  for (const std::size_t ahead : {std::size_t{0}, std::size_t{1}}) {
    if (!closed_ && (node + ahead == 0 || node + ahead == count)) continue;
    const Point from = nodes_[(node + ahead + count - 1) % count];
    const Point to = nodes_[(node + ahead) % count];
    const double span = squared_distance(from, to);
    const double squared = squared_distance(point, from);
    double along = 0;
    for (std::size_t j = 0; j < point.size(); ++j)
      along += (point[j] - from[j]) * (to[j] - from[j]);
    double share = span > 0 ? along / span : 0;
    if (closed_ || node + ahead > 1) share = std::max(share, 0.0);
    if (closed_ || node + ahead + 1 < count) share = std::min(share, 1.0);
    const double distance = std::sqrt(std::max(0.0, squared - share * (2 * along - share * span)));
    if (distance < best.distance) best = {(real(node + ahead) - 1 + share) * spacing_, distance};
  }
  return best;
}

// Dynamic programming: the cheapest way to have each point at each node, from those of the point
// before it.
std::vector<Anchor> Guide::follow(const Matrix& points, double tolerance) const {
  const std::size_t count = nodes_.rows();
  const double step = kPerAdvance * spacing_;
  const double beam =
      step * std::max(closed_ ? 2 * real(count) : kLeastBeam, kMostCells / real(points.rows()));
  std::vector<double> cost(count);
  std::vector<Tried> tried;
  std::vector<std::uint64_t> came_from_behind;
  std::size_t low = 0;
  std::size_t high = count;
  std::size_t best = 0;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    const double cap =
        tolerance + spacing_ + std::sqrt(squared_distance(points[i], points[i > 0 ? i - 1 : 0]));
    double running = kInfinity;
    for (std::size_t j = 0; closed_ && j < count; ++j) running = std::min(cost[j], running + step);
    tried.push_back({low, came_from_behind.size()});
    double least = kInfinity;
    std::size_t j = low;
    while (j < high || (j < count && running <= least + beam)) {
      const std::size_t size = std::min(kBlock, count - j);
      std::array<double, kBlock> squared{};
      for (std::size_t column = 0; column < points.cols(); ++column) {
        const double own = points[i][column];
        for (std::size_t k = 0; k < size; ++k) squared[k] += square(nodes_[j + k][column] - own);
      }
      std::uint64_t flags = 0;
      for (std::size_t k = 0; k < size; ++k, ++j) {
        running += step;
        if (j < high && cost[j] <= running) {
          running = cost[j];
        } else {
          flags |= std::uint64_t{1} << k;
        }
        cost[j] = running + (squared[k] < cap * cap ? std::sqrt(squared[k]) : cap);
        if (cost[j] >= least) continue;
        least = cost[j];
        best = j;
      }
      came_from_behind.push_back(flags);
    }
    high = j;
    while (!closed_ && cost[low] > least + beam) ++low;
    while (!closed_ && cost[high - 1] > least + beam) --high;
  }

  std::vector<Anchor> anchors(points.rows());
  double laps = 0;
  for (std::size_t i = points.rows(); i-- > 0;) {
    anchors[i] = beside(best, points[i]);
    anchors[i].position += laps * spacing_ * real(count);
    const auto moved = [&](std::size_t k) {
      return (came_from_behind[tried[i].first_word + k / kBlock] >> (k % kBlock) & 1U) != 0;
    };
    while (moved(best - tried[i].first_node)) {
      if (best == 0) --laps;
      best = (best + count - 1) % count;
    }
  }
  return anchors;
}

}  // namespace midline
