#include "graph/tour.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "data/eigen.hpp"
#include "graph/neighbours.hpp"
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

std::vector<Tour> nearest_links(const Matrix& points) {
  std::vector<Tour> near;
  for (const std::vector<Link>& links : nearest_neighbours(points, kNear, {})) {
    near.emplace_back();
    for (const Link& link : links) near.back().push_back(link.to);
  }
  return near;
}

/// Takes links from the cheapest up, whenever they join the ends of two different fragments. Once
/// the `near` ones are used up, `near_among` lists others among the ends that are left.
template <typename Cost, typename Near>
Tour greedy_tour(const Cost& cost, std::vector<Tour> near, const Near& near_among) {
  const std::size_t n = near.size();
  std::vector<Tour> joined(n);
  Tour other_end(n);
  std::iota(other_end.begin(), other_end.end(), 0);
  Tour ends = other_end;
  for (std::size_t fragments = n;; near = near_among(ends)) {
    std::vector<std::pair<std::size_t, std::size_t>> links;
    std::vector<double> costs;
    for (std::size_t k = 0; k < ends.size(); ++k) {
      for (const std::size_t other : near[k]) {
        links.emplace_back(ends[k], ends[other]);
        costs.push_back(cost(ends[k], ends[other]));
      }
    }
    for (const std::size_t k : sorted_order(costs)) {
      const auto [a, b] = links[k];
      if (joined[a].size() == 2 || joined[b].size() == 2 || other_end[a] == b) continue;
      joined[a].push_back(b);
      joined[b].push_back(a);
      const std::size_t far_a = other_end[a];
      const std::size_t far_b = other_end[b];
      other_end[far_a] = far_b;
      other_end[far_b] = far_a;
      --fragments;
    }
    if (fragments == 1) break;
    std::erase_if(ends, [&](std::size_t stop) { return joined[stop].size() == 2; });
  }

  Tour tour = {0};
  while (joined[tour[0]].size() == 2) ++tour[0];
  tour.push_back(joined[tour[0]][0]);
  while (tour.size() < n) {
    const Tour& next = joined[tour.back()];
    tour.push_back(next[0] == tour[tour.size() - 2] ? next[1] : next[0]);
  }
  return tour;
}

/// Shortens a loop by chains of up to three reversals, which include moving a stretch elsewhere.
/// Nearly all chains fail, so their reversals are only noted until one succeeds.
template <typename Cost>
class Improver {
 public:
  Improver(const Cost& cost, const std::vector<Tour>& near, Tour tour)
      : cost_(cost), near_(near), tour_(std::move(tour)), index_(tour_.size()) {
    for (std::size_t i = 0; i < tour_.size(); ++i) index_[tour_[i]] = i;
  }

  Tour run() {
    constexpr int kMostSweeps = 50;
    bool improved = true;
    for (int sweep = 0; improved && sweep < kMostSweeps; ++sweep) {
      improved = false;
      for (std::size_t a = 0; a < tour_.size(); ++a) {
        for (const bool forward : {true, false}) {
          if (!extend(a, step(a, forward), 0)) continue;
          carry_out();
          improved = true;
        }
      }
    }
    return tour_;
  }

 private:
  static constexpr std::size_t kDepth = 3;

  /// Of the places from `first` on, round the end if need be.
  struct Reversal {
    std::size_t first;
    std::size_t count;
  };

  [[nodiscard]] std::size_t wrapped(std::size_t place) const {
    return place >= tour_.size() ? place - tour_.size() : place;
  }
  [[nodiscard]] std::size_t mirrored(std::size_t place, Reversal by) const {
    const std::size_t offset = wrapped(place + tour_.size() - by.first);
    return offset < by.count ? wrapped(by.first + by.count - 1 - offset) : place;
  }
  [[nodiscard]] std::size_t place_of(std::size_t stop) const {
    std::size_t place = index_[stop];
    for (const Reversal& reversal : noted_) place = mirrored(place, reversal);
    return place;
  }
  [[nodiscard]] std::size_t step(std::size_t stop, bool forward) const {
    std::size_t place = wrapped(place_of(stop) + (forward ? 1 : tour_.size() - 1));
    for (std::size_t k = noted_.size(); k-- > 0;) place = mirrored(place, noted_[k]);
    return tour_[place];
  }

  /// Notes the reversal of the stretch that runs forwards from one stop to another, or of the rest
  /// of the loop if that is shorter.
  void note(std::size_t from, std::size_t to) {
    const std::size_t first = place_of(from);
    const std::size_t count = wrapped(place_of(to) + tour_.size() - first) + 1;
    noted_.push_back(2 * count <= tour_.size()
                         ? Reversal{first, count}
                         : Reversal{wrapped(first + count), tour_.size() - count});
  }

  void carry_out() {
    for (const auto [first, count] : noted_) {
      for (std::size_t k = 0; k < count / 2; ++k) {
        const std::size_t i = wrapped(first + k);
        const std::size_t j = wrapped(first + count - 1 - k);
        std::swap(tour_[i], tour_[j]);
        index_[tour_[i]] = i;
        index_[tour_[j]] = j;
      }
    }
    noted_.clear();
  }

  /// Lin and Kernighan's move: drop the link from a to b, join b to a near c, and mend the loop.
  /// `saved` is what the chain has gained so far. Its notes are kept only if the loop got shorter.
  bool extend(std::size_t a, std::size_t b, double saved) {
    const bool forward = step(a, true) == b;
    const double dropped = saved + cost_(a, b);
    const std::size_t breadth = std::min(near_[b].size(), noted_.empty() ? kNear + 1 : 3);
    for (const std::size_t c : std::span(near_[b]).first(breadth)) {
      const double open = dropped - cost_(b, c);
      if (open <= 0) break;
      const std::size_t d = step(c, !forward);
      if (c == a || d == b) continue;
      const double closed = open + cost_(c, d) - cost_(a, d);
      const bool better = closed > 1e-9 * open;
      if (!better && noted_.size() + 1 == kDepth) continue;
      forward ? note(b, d) : note(d, b);
      if (better || extend(a, d, closed)) return true;
      noted_.pop_back();
    }
    return false;
  }

  const Cost& cost_;
  const std::vector<Tour>& near_;
  Tour tour_;
  Tour index_;
  std::vector<Reversal> noted_;
};

template <typename Cost>
Tour improved(const Cost& cost, const std::vector<Tour>& near, Tour first, bool closed) {
  Tour tour = Improver(cost, near, std::move(first)).run();
  if (!closed) {
    std::rotate(tour.begin(), std::find(tour.begin(), tour.end(), near.size() - 1), tour.end());
    tour.erase(tour.begin());
  }
  return tour;
}

}  // namespace

std::vector<std::size_t> cheapest_route(const Matrix& costs, bool closed) {
  const auto cost = [&](std::size_t a, std::size_t b) { return costs[a][b]; };
  const std::vector<Tour> near = cheapest_links(costs);
  const auto near_among = [&](const Tour& stops) {
    return cheapest_links(select_rows(transposed(select_rows(costs, stops)), stops));
  };
  return improved(cost, near, greedy_tour(cost, near, near_among), closed);
}

// An open path is a loop through one more stop, which is equally near to all the others, and
// nearer still to a fixed end.
Matrix short_tour(const Matrix& points, bool closed, std::size_t fixed) {
  const std::size_t n = points.rows();
  if (n < 3) return points;
  std::vector<Tour> near = nearest_links(points);
  double widest = 0;
  for (std::size_t a = 1; a < n; ++a)
    widest = std::max(widest, squared_distance(points[0], points[a]));
  const auto cost = [&](std::size_t a, std::size_t b) {
    if (std::max(a, b) < n) return squared_distance(points[a], points[b]);
    return std::min(a, b) + fixed >= n ? -16 * widest : 0;
  };
  Tour first = greedy_tour(
      cost, near, [&](const Tour& stops) { return nearest_links(select_rows(points, stops)); });
  if (!closed) {
    for (Tour& links : near) links.insert(links.begin(), n);
    near.emplace_back();
    for (std::size_t end = n - fixed; end < n; ++end) near.back().push_back(end);
    first.push_back(n);
  }
  return select_rows(points, improved(cost, near, std::move(first), closed));
}

}  // namespace midline
