#include "trends/cross_fit.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "data/eigen.hpp"
#include "support/numeric.hpp"
#include "trends/components.hpp"
#include "trends/trend_model.hpp"

namespace midline {
namespace {

/// Half of them are evenly spaced, and half are at quantiles of the rows.
constexpr std::size_t kStops = 128;

/// Points along all the curves, with their positions and a weight on each side.
struct Stops {
  Matrix points;
  std::vector<double> position;
  Matrix weights;
};

std::vector<double> stops_along(const PlacedRows& rows) {
  constexpr std::size_t kSteps = kStops / 2 - 1;
  std::vector<double> at;
  for (std::size_t k = 0; k <= kSteps; ++k) {
    at.push_back(std::lerp(rows.domain.from, rows.domain.to, real(k) / kSteps));
    at.push_back(rows.position[rows.order[(rows.size() - 1) * k / kSteps]]);
  }
  std::sort(at.begin(), at.end());
  return at;
}

/// The trends of the scores, which have a row for each of all rows.
Matrix curve_through(const PlacedRows& rows, const Matrix& scores, std::span<const double> at) {
  const TrendModel model(rows, rows.flexibility({}), {}, rows.index);
  Matrix coefficients(model.coefficients(), scores.cols());
  std::vector<Entry> column(rows.size());
  for (std::size_t j = 0; j < scores.cols(); ++j) {
    for (std::uint32_t i = 0; i < rows.size(); ++i) column[i] = {i, scores[rows.index[i]][j]};
    const Trend trend = model.smooth(column);
    for (std::size_t k = 0; k < coefficients.rows(); ++k)
      coefficients[k][j] = trend.coefficients[k];
  }
  return trends_at(rows.domain, coefficients, at);
}

/// A stop is on the sides that the rows about it are on. One that has no rows is left out.
void add_stops(Stops& stops, const Placing& placing, const PlacedRows& rows, const Matrix& scores,
               std::span<const double> heaviest) {
  const std::vector<double> at = stops_along(rows);
  const Matrix points = curve_through(rows, scores, at);
  Matrix shares(at.size(), placing.sides());
  std::size_t nearest = 0;
  for (const std::size_t i : rows.order) {
    while (nearest + 1 < at.size() && 2 * rows.position[i] >= at[nearest] + at[nearest + 1])
      ++nearest;
    const std::size_t row = rows.index[i];
    for (std::size_t k = 0; k < placing.sides(); ++k)
      shares[nearest][k] += rows.weight[i] * placing.weights[k][row] / heaviest[row];
  }
  for (std::size_t stop = 0; stop < at.size(); ++stop) {
    const double most = shares[stop][index_of_max(shares[stop])];
    if (most == 0) continue;
    for (double& share : shares[stop]) share = share < 0.1 * most ? 0 : share / most;
    stops.points.append(points[stop]);
    stops.position.push_back(at[stop]);
    stops.weights.append(shares[stop]);
  }
}

}  // namespace

Placing placed_by(const Placing& placing, const Features& features,
                  std::span<const std::size_t> columns, const TrendOptions& options,
                  const Workers& workers) {
  const std::size_t n = placing.position.cols();
  const std::vector<std::size_t> used = placing.used();
  const Matrix own_scores = clear_components(features, used, columns, workers);
  Matrix scores(n, own_scores.cols());
  std::vector<double> heaviest(n);
  for (std::size_t i = 0; i < used.size(); ++i) {
    assign(scores[used[i]], own_scores[i]);
    for (std::size_t k = 0; k < placing.sides(); ++k)
      heaviest[used[i]] = std::max(heaviest[used[i]], placing.weights[k][used[i]]);
  }
  Stops stops;
  for (std::size_t k = 0; k < placing.sides(); ++k) {
    const PlacedRows rows = placed_rows(placing.position[k], placing.weights[k], options.period);
    if (rows.size() >= 3 && rows.end_of_tie(0) < rows.size())
      add_stops(stops, placing, rows, scores, heaviest);
  }
  if (stops.position.empty()) return placing;

  Placing result{Matrix(placing.sides(), n), Matrix(placing.sides(), n)};
  std::ranges::fill(result.position.values(), kNaN);
  const Matrix coordinates = transposed(stops.points);
  const Chunks chunks(used.size(), stops.points.values().size());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    std::vector<double> distance(stops.position.size());
    for (std::size_t at = chunks.begin(chunk); at < chunks.end(chunk); ++at) {
      const std::size_t i = used[at];
      std::ranges::fill(distance, 0.0);
      for (std::size_t j = 0; j < coordinates.rows(); ++j) {
        for (std::size_t s = 0; s < distance.size(); ++s)
          distance[s] += square(coordinates[j][s] - scores[i][j]);
      }
      const std::size_t stop = index_of_min(distance);
      for (std::size_t k = 0; k < placing.sides(); ++k) {
        result.weights[k][i] = heaviest[i] * stops.weights[stop][k];
        if (result.weights[k][i] > 0) result.position[k][i] = stops.position[stop];
      }
    }
  });
  return result;
}

}  // namespace midline
