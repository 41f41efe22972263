#include "search/orientation.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"
#include "model/curve_geometry.hpp"

namespace midline {
namespace {

constexpr std::size_t kOutlinePoints = 128;

/// The first of the largest values. Rounding does not decide between equal ones.
std::size_t largest(std::span<const double> values) {
  const double most = values[index_of_max(values)];
  return static_cast<std::size_t>(
      std::find_if(values.begin(), values.end(), [&](double v) { return v >= most * (1 - 1e-6); }) -
      values.begin());
}

std::vector<double> column_ranges(const Matrix& points) {
  std::vector<double> ranges(points.cols());
  for (std::size_t j = 0; j < points.cols(); ++j) {
    double low = kInfinity;
    double high = -kInfinity;
    for (std::size_t i = 0; i < points.rows(); ++i) {
      low = std::min(low, points[i][j]);
      high = std::max(high, points[i][j]);
    }
    ranges[j] = high - low;
  }
  return ranges;
}

bool runs_downhill(const Path& path) {
  const Matrix ends = path.evenly_spaced(2);
  const std::size_t j = largest(column_ranges(ends));
  return ends[1][j] < ends[0][j];
}

/// In the two widest columns, with the earlier one across the page.
bool runs_clockwise(const Path& path) {
  const Matrix outline = path.evenly_spaced(kOutlinePoints);
  std::vector<double> ranges = column_ranges(outline);
  const std::size_t widest = largest(ranges);
  ranges[widest] = -1;
  const std::size_t second = largest(ranges);
  const std::size_t x = std::min(widest, second);
  const std::size_t y = std::max(widest, second);
  double area = 0;
  for (std::size_t i = 0; i < kOutlinePoints; ++i) {
    const Point next = outline[(i + 1) % kOutlinePoints];
    area += outline[i][x] * next[y] - next[x] * outline[i][y];
  }
  return area < 0;
}

bool runs_against(const Path& path, const Matrix& vertices) {
  const SegmentIndex guide(Path::through(vertices, path.closed()));
  const std::vector<double> along = place_rows(path.evenly_spaced(kOutlinePoints), guide).positions;
  double agreement = 0;
  for (std::size_t i = 1; i < along.size(); ++i) {
    const double advance = along[i] - along[i - 1];
    // On an open curve each step counts by the pairs of points that it separates.
    agreement += path.closed() ? std::remainder(advance, guide.path().length())
                               : advance * real(i * (along.size() - i));
  }
  return agreement < 0;
}

/// Where the widest column is least: at a joint, or where a piece's derivative vanishes.
Place lowest_place(const Path& path) {
  const std::size_t j = largest(column_ranges(path.evenly_spaced(kOutlinePoints)));
  Place best;
  double least = kInfinity;
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    const auto c = path.coefficients(piece).subspan(4 * j, 4);
    const double turning = -c[1] / (c[2] + std::sqrt(std::max(0.0, c[2] * c[2] - 3 * c[1] * c[3])));
    for (const double tau : {-1.0, turning}) {
      if (!(std::abs(tau) <= 1) || polynomial(c, tau) >= least) continue;
      least = polynomial(c, tau);
      best = {piece, tau};
    }
  }
  return best;
}

std::vector<double> root_positions(const Path& path, const Matrix& roots) {
  std::vector<double> positions;
  for (const Foot& foot : place_rows(roots, SegmentIndex(path)).feet)
    positions.push_back(path.position(foot.place));
  return positions;
}

}  // namespace

Place place_of_roots(const Path& path, const Matrix& roots) {
  return path.place(circular_mean(root_positions(path, roots), path.length()));
}

Matrix bezier_from(const Path& path, Place origin) {
  // A sliver of a piece would have a shape made of rounding.
  constexpr double kSliver = 1e-5;
  if (origin.tau > 1 - kSliver) origin = {(origin.piece + 1) % path.pieces(), origin.tau - 2};
  Matrix points;
  path.append_bezier(origin.piece, origin.tau, 1, points);
  const bool split = origin.tau > kSliver - 1;
  for (std::size_t k = 1; k < path.pieces(); ++k) {
    const bool last = k + 1 == path.pieces() && !split;
    path.append_bezier((origin.piece + k) % path.pieces(), -1, last ? origin.tau + 2 : 1, points);
  }
  if (split) path.append_bezier(origin.piece, -1, origin.tau, points);
  assign(points[points.rows() - 1], points[0]);
  return points;
}

bool runs_backwards(const Path& path, const Problem& problem, const std::string& start) {
  if (!problem.pins.start.empty() || !problem.pins.end.empty()) return false;
  if (!path.closed() && problem.roots.rows() > 0) return root_share(path, problem.roots) > 0.5;
  if (problem.given.empty()) return path.closed() ? runs_clockwise(path) : runs_downhill(path);
  const GivenStart* own = problem.given_start(start);
  return runs_against(path, (own == nullptr ? problem.given.front() : *own).vertices);
}

double root_share(const Path& path, const Matrix& roots) {
  return sum(root_positions(path, roots)) / real(roots.rows()) / path.length();
}

Curve finished_curve(const Path& path, const Problem& problem, const std::string& start) {
  const Matrix points = !path.closed() ? path.bezier()
                                       : bezier_from(path, problem.roots.rows() > 0
                                                               ? place_of_roots(path, problem.roots)
                                                               : lowest_place(path));
  return make_curve(runs_backwards(path, problem, start) ? reversed_rows(points) : points,
                    path.closed(), problem.frame);
}

}  // namespace midline
