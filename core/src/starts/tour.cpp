#include "starts/tour.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "support/numeric.hpp"

namespace midline {
namespace {

using Tour = std::vector<std::size_t>;
constexpr std::size_t kNear = 8;

/// For each stop, the cheapest few others: the only ones worth joining it to.
std::vector<Tour> cheapest_links(const Matrix& cost) {
  std::vector<Tour> links(cost.rows());
  Tour all(cost.rows());
  const auto kept = static_cast<std::ptrdiff_t>(std::min(kNear, cost.rows() - 1));
  for (std::size_t a = 0; a < cost.rows(); ++a) {
    std::iota(all.begin(), all.end(), 0);
    std::swap(all[a], all.back());
    std::partial_sort(all.begin(), all.begin() + kept, all.end() - 1,
                      [&](std::size_t b, std::size_t c) {
                        return std::pair(cost[a][b], b) < std::pair(cost[a][c], c);
                      });
    links[a].assign(all.begin(), all.begin() + kept);
  }
  return links;
}

/// Takes links from the cheapest up, whenever they join the ends of two different fragments.
Tour greedy_tour(const Matrix& cost, const std::vector<Tour>& near) {
  const std::size_t n = cost.rows();
  std::vector<Tour> joined(n);
  Tour other_end(n);
  std::iota(other_end.begin(), other_end.end(), 0);
  const auto join_cheapest = [&](std::vector<std::pair<std::size_t, std::size_t>> links) {
    std::stable_sort(links.begin(), links.end(), [&](auto x, auto y) {
      return cost[x.first][x.second] < cost[y.first][y.second];
    });
    for (const auto& [a, b] : links) {
      if (joined[a].size() == 2 || joined[b].size() == 2 || other_end[a] == b) continue;
      joined[a].push_back(b);
      joined[b].push_back(a);
      const std::size_t far_a = other_end[a];
      const std::size_t far_b = other_end[b];
      other_end[far_a] = far_b;
      other_end[far_b] = far_a;
    }
  };
  std::vector<std::pair<std::size_t, std::size_t>> links;
  for (std::size_t a = 0; a < n; ++a) {
    for (const std::size_t b : near[a]) links.emplace_back(a, b);
  }
  join_cheapest(links);
  links.clear();
  for (std::size_t a = 0; a < n; ++a) {
    for (std::size_t b = 0; b < a && joined[a].size() < 2; ++b) {
      if (joined[b].size() < 2) links.emplace_back(a, b);
    }
  }
  join_cheapest(links);

  Tour tour = {0};
  while (joined[tour[0]].size() == 2) ++tour[0];
  tour.push_back(joined[tour[0]][0]);
  while (tour.size() < n) {
    const Tour& next = joined[tour.back()];
    tour.push_back(next[0] == tour[tour.size() - 2] ? next[1] : next[0]);
  }
  return tour;
}

/// Shortens a loop by chains of one or two reversals, which include moving a stretch elsewhere.
class Improver {
 public:
  Improver(const Matrix& cost, const std::vector<Tour>& near, Tour tour)
      : cost_(cost), near_(near), tour_(std::move(tour)), index_(tour_.size()) {
    for (std::size_t i = 0; i < tour_.size(); ++i) index_[tour_[i]] = i;
  }

  Tour run() {
    bool improved = true;
    for (int sweep = 0; improved && sweep < 50; ++sweep) {
      improved = false;
      for (std::size_t a = 0; a < tour_.size(); ++a) {
        for (const bool forward : {true, false})
          improved = extend(a, step(a, forward), 0, kDepth) || improved;
      }
    }
    return tour_;
  }

 private:
  static constexpr int kDepth = 3;

  [[nodiscard]] std::size_t step(std::size_t stop, bool forward) const {
    const std::size_t i = index_[stop];
    if (forward) return tour_[i + 1 == tour_.size() ? 0 : i + 1];
    return tour_[i == 0 ? tour_.size() - 1 : i - 1];
  }

  /// Reverses the stretch that runs forwards from one stop to another.
  void reverse(std::size_t from, std::size_t to) {
    const std::size_t n = tour_.size();
    std::size_t i = index_[from];
    std::size_t j = index_[to];
    for (std::size_t swaps = ((j + n - i) % n + 1) / 2; swaps > 0; --swaps) {
      std::swap(tour_[i], tour_[j]);
      index_[tour_[i]] = i;
      index_[tour_[j]] = j;
      i = i + 1 == n ? 0 : i + 1;
      j = j == 0 ? n - 1 : j - 1;
    }
  }

  /// Lin and Kernighan's move: drop the link from a to b, join b to a near c, and mend the loop.
  /// `saved` is what the chain has gained so far. The loop is left as it was unless it got shorter.
  bool extend(std::size_t a, std::size_t b, double saved, int depth) {
    const bool forward = step(a, true) == b;
    const std::size_t breadth = std::min(near_[b].size(), depth == kDepth ? kNear : 3);
    for (const std::size_t c : std::span(near_[b]).first(breadth)) {
      const double open = saved + cost_[a][b] - cost_[b][c];
      if (open <= 0) break;
      const std::size_t d = step(c, !forward);
      if (c == a || d == b) continue;
      const double closed = open + cost_[c][d] - cost_[a][d];
      const bool better = closed > 1e-9 * open;
      if (!better && depth == 1) continue;
      forward ? reverse(b, d) : reverse(d, b);
      if (better || extend(a, d, closed, depth - 1)) return true;
      forward ? reverse(d, b) : reverse(b, d);
    }
    return false;
  }

  const Matrix& cost_;
  const std::vector<Tour>& near_;
  Tour tour_;
  Tour index_;
};

}  // namespace

std::vector<std::size_t> cheapest_route(const Matrix& cost, bool closed) {
  const std::vector<Tour> near = cheapest_links(cost);
  Tour tour = Improver(cost, near, greedy_tour(cost, near)).run();
  if (!closed) {
    std::rotate(tour.begin(), std::find(tour.begin(), tour.end(), cost.rows() - 1), tour.end());
    tour.erase(tour.begin());
  }
  return tour;
}

// An open path is a loop through one more stop, which is equally near to all the others, and
// nearer still to a pin.
Matrix short_tour(Matrix points, bool closed, const Pins& pins) {
  const std::size_t first_pin = points.rows();
  if (!pins.start.empty()) points.append(pins.start);
  if (!pins.end.empty()) points.append(pins.end);
  const std::size_t n = points.rows();
  if (n < 3) return points;

  Matrix cost(closed ? n : n + 1, closed ? n : n + 1);
  for (std::size_t a = 0; a < n; ++a) {
    for (std::size_t b = 0; b < a; ++b)
      cost[a][b] = cost[b][a] = squared_distance(points[a], points[b]);
  }
  const double longest = cost.values()[index_of_max(cost.values())];
  for (std::size_t pin = first_pin; pin < n; ++pin) cost[pin][n] = cost[n][pin] = -4 * longest;

  return select_rows(points, cheapest_route(cost, closed));
}

}  // namespace midline
