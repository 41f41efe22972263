#include "search/fold.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "graph/neighbours.hpp"
#include "model/positions.hpp"
#include "support/numeric.hpp"

// The constants were set on the rivers and batches of benchmarks/kinds.py.

namespace midline {
namespace {

/// The quartiles of the distance between banks differ by less than this factor, and those between
/// the arms of a V or a parabola by 1.7 or more.
constexpr double kSteady = 1.5;
/// Strands are closer together than this share of the tour's length.
constexpr double kWidest = 0.15;
/// Rows part where a cut severs less than this share of the usual number of links.
constexpr double kWeakCut = 0.15;
/// Strands are thick when the rows lie this share of their distance from them.
constexpr double kThick = 0.15;
/// A step that is this share of that distance has crossed the whole way.
constexpr double kWholeWay = 0.8;
/// Chance leaves a step of so many usual ones in the turn of one hairpin in a hundred.
constexpr double kLeastSpacings = 7;
constexpr double kMostBroken = 0.2;
constexpr std::size_t kFewestRows = 100;
constexpr std::size_t kMostVertices = 1500;

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// Walks in from both ends until they meet, keeping as close together as can be. The pairs run from
/// the meeting outwards.
Pairs walk_inwards(const Matrix& vertices) {
  const std::size_t n = vertices.rows();
  PointSet set(vertices);
  Matrix cost(n, n);
  const auto before = [&](std::size_t i, std::size_t j) {
    return std::pair(i > 0 ? cost[i - 1][j] : kInfinity, j + 1 < n ? cost[i][j + 1] : kInfinity);
  };
  std::size_t meeting = 0;
  for (std::size_t i = 0; i < n; ++i) {
    set.measure(vertices[i]);
    for (std::size_t j = n; j-- > i;) {
      const auto [first, second] = before(i, j);
      cost[i][j] =
          set.squared_distances()[j] + (i == 0 && j == n - 1 ? 0 : std::min(first, second));
    }
    if (cost[i][i] < cost[meeting][meeting]) meeting = i;
  }
  Pairs pairs = {{meeting, meeting}};
  for (auto [i, j] = pairs[0]; i > 0 || j + 1 < n; pairs.emplace_back(i, j)) {
    const auto [first, second] = before(i, j);
    first < second ? --i : ++j;
  }
  return pairs;
}

/// For each step along the route, how many links between neighbours it cuts. Only those within a
/// tenth of the rows count, and not those from one strand straight across to the other.
std::vector<double> links_cut(const Route& route, const Graph& neighbours) {
  const std::size_t n = neighbours.size();
  const auto rank = [&](std::size_t row) { return cell(route.order.ranks()[row] * real(n), n); };
  std::vector<double> cut(n);
  for (std::size_t row = 0; row < n; ++row) {
    for (const Link& link : neighbours[row]) {
      const std::size_t low = std::min(rank(row), rank(link.to));
      const std::size_t high = std::max(rank(row), rank(link.to));
      if (high - low > n / 10) continue;
      ++cut[low];
      --cut[high];
    }
  }
  std::partial_sum(cut.begin(), cut.end(), cut.begin());
  return cut;
}

/// Whether the route crosses empty space at its turn, which is at this position, between strands
/// this far apart. It must run on unbroken along most of either side, as it does not through a
/// horseshoe of clumps.
bool leaps(const Route& route, double turn, double apart, const SearchSample& sample) {
  const Placement& placed = route.estimate.placed;
  const std::vector<double> at = select(placed.positions, placed.order);
  const double width = route.estimate.width();
  std::vector<double> steps = steps_between(at);
  // The curve rounds a turn, so the rows beside it are farther apart than their feet.
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double squared =
        squared_distance(sample.points()[placed.order[k]], sample.points()[placed.order[k + 1]]);
    if (width < kThick * apart) steps[k] = std::max(steps[k], std::sqrt(squared) - 2 * width);
  }
  std::vector<double> near = steps;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    if (std::max(at[k] - turn, turn - at[k + 1]) > apart / 2) near[k] = 0;
  }
  const std::size_t leap = index_of_max(near);
  double broken = 0;
  for (std::size_t k = 0; k < steps.size(); ++k)
    broken += k != leap && steps[k] > steps[leap] / 2 ? steps[k] : 0;
  if (broken > kMostBroken * route.length() ||
      steps[leap] < kLeastSpacings * route.length() / real(at.size()))
    return false;
  if (steps[leap] > kWholeWay * apart) return true;
  // In a thick cloud, noise spills into the turn from both sides. Few neighbours link them.
  std::vector<double> cut = links_cut(route, sample.neighbours);
  const double severed = cut[leap];
  return severed < kWeakCut * quantile(cut, 0.5) && width >= kThick * apart;
}

}  // namespace

std::optional<Matrix> folded(const Route& tour, const SearchSample& sample) {
  if (tour.closed() || sample.size() < kFewestRows) return std::nullopt;
  const Matrix vertices = tour.path().evenly_spaced(40 + cell(4 * tour.df, kMostVertices));
  const Pairs pairs = walk_inwards(vertices);
  Matrix middle;
  std::vector<double> apart;
  for (std::size_t k = 0; k < pairs.size(); k += 2) {
    const Point one = vertices[pairs[k].first];
    const Point other = vertices[pairs[k].second];
    apart.push_back(std::sqrt(squared_distance(one, other)));
    middle.append(part_way(one, other, 0.5));
  }
  const double wide = quantile(apart, 0.75);
  if (wide > kSteady * quantile(apart, 0.25) || wide > kWidest * tour.length()) return std::nullopt;
  const double turn = tour.length() * real(pairs[0].first) / real(vertices.rows() - 1);
  if (!leaps(tour, turn, wide, sample)) return std::nullopt;
  return middle;
}

}  // namespace midline
