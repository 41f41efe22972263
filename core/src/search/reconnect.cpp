#include "search/reconnect.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "graph/tour.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// The curve is taken at three points for each degree of freedom, and a bend spans this many to
/// each side.
constexpr std::size_t kBendReach = 2;

using Piece = std::vector<std::size_t>;

/// The angle by which the direction from a to b turns into that from c to d.
double turn(Point a, Point b, Point c, Point d) {
  double along = 0;
  for (std::size_t j = 0; j < a.size(); ++j) along += (b[j] - a[j]) * (d[j] - c[j]);
  const double lengths = std::sqrt(squared_distance(a, b)) * std::sqrt(squared_distance(c, d));
  return lengths > 0 ? std::acos(std::clamp(along / lengths, -1.0, 1.0)) : 0;
}

std::vector<Piece> cut_at_bends(const Matrix& points, bool closed, std::size_t cuts) {
  const std::size_t n = points.rows();
  std::vector<double> gentleness(n);
  for (std::size_t i = 0; i < n; ++i) {
    if (!closed && (i < kBendReach || i + kBendReach >= n)) continue;
    gentleness[i] =
        -turn(points[(i + n - kBendReach) % n], points[i], points[i], points[(i + kBendReach) % n]);
  }
  std::vector<bool> cut(n);
  for (const std::size_t i : sorted_order(gentleness)) {
    if (cuts == 0 || gentleness[i] == 0) break;
    if (cut[i] || cut[(i + 1) % n] || cut[(i + n - 1) % n]) continue;
    for (std::size_t k = 0; k <= 2 * kBendReach; ++k) cut[(i + n + k - kBendReach) % n] = true;
    --cuts;
  }

  const auto first =
      closed ? static_cast<std::size_t>(std::find(cut.begin(), cut.end(), true) - cut.begin()) : 0;
  std::vector<Piece> pieces(1);
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t i = (first + k) % n;
    if (cut[i]) {
      pieces.emplace_back();
    } else {
      pieces.back().push_back(i);
    }
  }
  std::erase_if(pieces, [](const Piece& piece) { return piece.size() < 2; });
  return pieces;
}

}  // namespace

std::optional<Matrix> reconnected(const Path& path, double df, std::size_t cuts) {
  const Matrix points = path.evenly_spaced(24 + static_cast<std::size_t>(3 * df));
  const std::vector<Piece> pieces = cut_at_bends(points, path.closed(), cuts);
  if (pieces.size() < 2) return std::nullopt;

  // Stops 2k and 2k + 1 are the ends of piece k. An open curve has one more, free to reach.
  const std::size_t ends = 2 * pieces.size();
  const auto at = [&](std::size_t end, std::size_t inwards) {
    const Piece& piece = pieces[end / 2];
    return points[piece[end % 2 == 0 ? inwards : piece.size() - 1 - inwards]];
  };
  const double per_turn = 3 * kBendReach * path.length() / real(points.rows());
  const std::size_t stops = path.closed() ? ends : ends + 1;
  Matrix cost(stops, stops);
  for (std::size_t a = 0; a < ends; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double turning = square(turn(at(a, 1), at(a, 0), at(a, 0), at(b, 0))) +
                             square(turn(at(a, 0), at(b, 0), at(b, 0), at(b, 1)));
      const double link = std::sqrt(squared_distance(at(a, 0), at(b, 0))) + per_turn * turning;
      cost[a][b] = cost[b][a] = a / 2 == b / 2 ? -100 * path.length() : link;
    }
  }

  const std::vector<std::size_t> tour = cheapest_route(cost, path.closed());
  // A loop may be listed from the middle of a piece.
  const std::size_t skip = tour[0] / 2 == tour[1] / 2 ? 0 : 1;
  Matrix vertices;
  bool changed = false;
  for (std::size_t k = skip; k < ends; k += 2) {
    for (std::size_t inwards = 0; inwards < pieces[tour[k] / 2].size(); ++inwards)
      vertices.append(at(tour[k], inwards));
    if (k == 0) continue;
    const std::size_t apart = std::max(tour[k], tour[k - 1]) - std::min(tour[k], tour[k - 1]);
    changed = changed || !(apart == 1 || (path.closed() && apart == ends - 1));
  }
  return changed ? std::optional(vertices) : std::nullopt;
}

}  // namespace midline
