// A least-squares spline swings wide wherever an embedding jumps between islands. Here the control
// points are robust local means of the rows, and a B-spline never leaves their convex hull.

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "midline/error.hpp"
#include "midline/trends.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "trends/rows.hpp"

namespace midline {
namespace {

constexpr double kStepsPerDf = 2;
/// A local mean reaches this many steps to either side.
constexpr double kReach = 1.5;
constexpr std::size_t kVerticesPerStep = 8;

std::vector<double> column_of(MatrixView matrix, std::size_t column) {
  std::vector<double> values(matrix.rows());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = matrix(i, column);
  return values;
}

void check_shapes(MatrixView position, MatrixView coordinates, MatrixView weights) {
  if (coordinates.rows() != position.rows()) {
    throw InputError("the coordinates have " + counted(coordinates.rows(), "row") + " for " +
                     counted(position.rows(), "position") + ". Give a row for each.");
  }
  if (position.cols() == 0 || coordinates.cols() == 0)
    throw InputError("the positions and the coordinates each need at least one column.");
  if (weights.rows() > 0 && weights.cols() != position.cols())
    throw InputError("the weights must have the shape of the positions.");
}

/// Replaces positions by a blend of themselves and their ranks, from 0 to 1. Embeddings give room
/// to crowded stretches, so those need more control points. All lineages get the same map, which
/// keeps their trunks together.
void even_out(std::vector<PlacedRows>& lineages) {
  PlacedRows all;
  TrendDomain domain = lineages.front().domain;
  for (const PlacedRows& rows : lineages) {
    all.index.insert(all.index.end(), rows.index.begin(), rows.index.end());
    all.position.insert(all.position.end(), rows.position.begin(), rows.position.end());
    all.weight.insert(all.weight.end(), rows.weight.begin(), rows.weight.end());
    domain.from = std::min(domain.from, rows.domain.from);
    domain.to = std::max(domain.to, rows.domain.to);
  }
  all.order = sorted_order(all.position);

  const double total = sum(all.weight);
  std::vector<double> evened(all.size());
  double passed = 0;
  for (std::size_t first = 0, last = 0; first < all.size(); first = last) {
    last = all.end_of_tie(first);
    const auto tie = std::span(all.order).subspan(first, last - first);
    const double weight = sum(select(all.weight, tie)) / total;
    const double share = domain.from < domain.to ? share_of(domain, all.position[tie[0]]) : 0;
    for (const std::size_t at : tie) evened[at] = (share + passed + weight / 2) / 2;
    passed += weight;
  }
  std::size_t at = 0;
  for (PlacedRows& rows : lineages) {
    for (double& position : rows.position) position = evened[at++];
  }
}

/// Rows near one position, and their weights there.
struct Window {
  std::vector<std::size_t> rows;
  std::vector<double> weights;
};

/// The rows within `reach` of `centre`, or farther if that is what it takes to gather `least`
/// weight. They fade with distance.
Window window_at(const PlacedRows& rows, double centre, double reach, double least) {
  const auto n = static_cast<std::ptrdiff_t>(rows.size());
  const auto row_at = [&](std::ptrdiff_t at) {
    return rows.order[static_cast<std::size_t>((at + n) % n)];
  };
  const auto gap_at = [&](std::ptrdiff_t at) {
    if (at >= 0 && at < n) return std::abs(rows.position[row_at(at)] - centre);
    if (!rows.domain.periodic) return kInfinity;
    return std::abs(rows.position[row_at(at)] + (at < 0 ? -1 : 1) - centre);
  };
  std::ptrdiff_t right =
      std::partition_point(rows.order.begin(), rows.order.end(),
                           [&](std::size_t row) { return rows.position[row] < centre; }) -
      rows.order.begin();
  std::ptrdiff_t left = right - 1;

  Window window;
  std::vector<double> gaps;
  for (double gathered = 0; right - left <= n;) {
    const std::ptrdiff_t at = gap_at(left) < gap_at(right) ? left-- : right++;
    const double gap = gap_at(at);
    if (gathered < least) reach = std::max(reach, 1.001 * gap);
    if (gap >= reach) break;
    gathered += rows.weight[row_at(at)];
    window.rows.push_back(row_at(at));
    gaps.push_back(gap);
  }
  for (std::size_t k = 0; k < gaps.size(); ++k)
    window.weights.push_back(rows.weight[window.rows[k]] * (1 - gaps[k] / reach));
  return window;
}

/// A mean that gives less to rows beyond the typical distance, such as strays on another island.
std::vector<double> robust_mean(const Matrix& points, std::span<const double> weights) {
  constexpr int kRounds = 6;
  std::vector<double> centre = weighted_mean(points, weights);
  std::vector<double> distance(points.rows());
  std::vector<double> trimmed(points.rows());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < points.rows(); ++i)
      distance[i] = std::sqrt(squared_distance(points[i], centre));
    const double typical = 1.5 * dot(distance, weights) / sum(weights);
    if (typical == 0) break;
    for (std::size_t i = 0; i < points.rows(); ++i)
      trimmed[i] = weights[i] / (1 + square(square(distance[i] / typical)));
    centre = weighted_mean(points, trimmed);
  }
  return centre;
}

/// Control points at each multiple of 1 / `steps` that the lineage spans, and at its ends.
Matrix control_points(const PlacedRows& rows, MatrixView coordinates, std::size_t steps,
                      double least, const std::function<void()>& poll) {
  const double step = 1 / real(steps);
  const double from = rows.position[rows.order.front()];
  const double to = rows.position[rows.order.back()];
  const bool closed = rows.domain.periodic;
  Matrix controls;
  const auto add = [&](double centre, double reach) {
    if (poll) poll();
    const Window window = window_at(rows, centre, reach, least);
    Matrix points(window.rows.size(), coordinates.cols());
    for (std::size_t k = 0; k < points.rows(); ++k)
      coordinates.read(rows.index[window.rows[k]], points[k]);
    controls.append(robust_mean(points, window.weights));
  };
  // A window at an end has one side only, which draws its mean inwards. So it is narrow.
  if (!closed) add(from, step / 2);
  for (std::size_t k = 0; k < steps; ++k) {
    const double centre = real(k) * step;
    if (closed || (centre > from + step / 2 && centre < to - step / 2)) add(centre, kReach * step);
  }
  if (!closed) add(to, step / 2);
  return controls;
}

Matrix vertices_of(const Matrix& controls, bool closed) {
  Matrix coefficients = controls;
  if (!closed) {
    // Mirror images beyond the ends make the spline begin and end on its control points.
    const std::size_t last = controls.rows() - 1;
    coefficients = Matrix(last + 3, controls.cols());
    assign(coefficients.values().subspan(controls.cols()), controls.values());
    for (std::size_t j = 0; j < controls.cols(); ++j) {
      coefficients[0][j] = 2 * controls[0][j] - controls[1][j];
      coefficients[last + 2][j] = 2 * controls[last][j] - controls[last - 1][j];
    }
  }
  const std::size_t spans = controls.rows() - (closed ? 0 : 1);
  std::vector<double> along(spans * kVerticesPerStep + 1);
  // A span begins at its second coefficient, so a loop's position 0 lies one span back.
  for (std::size_t i = 0; i < along.size(); ++i)
    along[i] = real(i) - (closed ? real(kVerticesPerStep) : 0);
  return trends_at({0, real(along.size() - 1), closed}, coefficients, along);
}

}  // namespace

std::vector<Matrix> embed(MatrixView position, MatrixView coordinates, const EmbedOptions& options,
                          const std::function<void()>& poll) {
  check_shapes(position, coordinates, options.weights);
  check_trend_df(options.df);
  std::vector<PlacedRows> lineages;
  double size = 0;
  for (std::size_t l = 0; l < position.cols(); ++l) {
    if (poll) poll();
    const PlacedRows& rows = lineages.emplace_back(
        placed_rows(column_of(position, l), column_of(options.weights, l), options.period));
    if (rows.size() == 0) {
      throw InputError("no row has a position and a weight" +
                       (position.cols() > 1 ? " on lineage " + std::to_string(l + 1) + " of " +
                                                  std::to_string(position.cols())
                                            : "") +
                       ", so there is no curve to draw.");
    }
    for (const std::size_t i : rows.index) {
      for (std::size_t j = 0; j < coordinates.cols(); ++j) check_value(coordinates(i, j), i, j);
    }
    size = std::max(size, rows.effective_size());
  }
  even_out(lineages);

  // A loop turns all the way round, and too few control points would shrink it.
  const double usual = std::clamp(1.5 * std::cbrt(size), 4.0, 16.0) * (options.period ? 1.5 : 1);
  const double df = options.df.value_or(usual);
  const auto steps = static_cast<std::size_t>(std::lround(kStepsPerDf * df));
  const double least = std::clamp(size / real(2 * steps), 1.0, 20.0);
  std::vector<Matrix> curves;
  curves.reserve(lineages.size());
  for (const PlacedRows& rows : lineages) {
    curves.push_back(
        vertices_of(control_points(rows, coordinates, steps, least, poll), rows.domain.periodic));
  }
  return curves;
}

}  // namespace midline
