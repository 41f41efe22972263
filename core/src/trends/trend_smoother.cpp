#include "trends/trend_smoother.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/numeric.hpp"

namespace midline {
namespace {

/// Enough knots that the penalty, and not their number, sets the smoothness: also where a few far
/// rows leave the rest in a small part of the domain.
Spline basis_for(const PlacedRows& rows, double df) {
  constexpr double kSpansPerDf = 5;
  constexpr double kMostSpans = 500;
  const std::size_t tenth = rows.size() / 10;
  const double bulk =
      rows.position[rows.order[rows.size() - 1 - tenth]] - rows.position[rows.order[tenth]];
  const double crowding = bulk > 0 ? 0.7 * (rows.domain.to - rows.domain.from) / bulk : 1;
  // A straight line gains nothing from more knots, and they would make it harder to keep straight.
  const double factor = std::clamp(crowding, 1.0, df * df);
  const auto spans = static_cast<std::size_t>(std::min(kSpansPerDf * df * factor, kMostSpans));
  return {Matrix(rows.domain.periodic ? spans : spans + 3, 1), rows.domain.periodic};
}

}  // namespace

Place place_among(std::size_t spans, double share) {
  const double knots = share * real(spans);
  const std::size_t span = cell(knots, spans);
  return {span, 2 * (knots - real(span)) - 1};
}

TrendSmoother::TrendSmoother(const PlacedRows& rows, double df)
    : basis_(basis_for(rows, df)),
      rows_(place_rows(rows, basis_.spans())),
      powers_(powers_of(rows_, basis_.spans())),
      smoother_(basis_, 1, powers_, Smoother::penalty_for(df, basis_, 1, powers_)),
      reach_(basis_.spans()),
      total_weight_(sum(rows.weight)) {
  const double lightest = rows.least_telling_weight();
  for (const Row& row : rows_) {
    if (row.weight < lightest) continue;
    Reach& reach = reach_[row.place.piece];
    reach = {std::min(reach.from, row.place.tau), std::max(reach.to, row.place.tau)};
  }
}

std::vector<TrendSmoother::Row> TrendSmoother::place_rows(const PlacedRows& rows,
                                                          std::size_t spans) {
  std::vector<Row> result(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    result[i] = {place_among(spans, share_of(rows.domain, rows.position[i])), rows.weight[i]};
  return result;
}

std::vector<double> TrendSmoother::powers_of(const std::vector<Row>& rows, std::size_t spans) {
  std::vector<double> powers(8 * spans);
  for (const Row& row : rows) {
    double term = row.weight;
    for (std::size_t k = 0; k < 8; ++k, term *= row.place.tau)
      powers[8 * row.place.piece + k] += term;
  }
  return powers;
}

Trend TrendSmoother::smooth(Column column) const {
  const std::size_t spans = basis_.spans();
  std::vector<double> moments(4 * spans);
  double total = 0;
  double squares = 0;
  with_rows(column, rows_, [&](double value, Row row) {
    const double term = row.weight * value;
    const double tau = row.place.tau;
    double* const out = &moments[4 * row.place.piece];
    out[0] += term;
    out[1] += term * tau;
    out[2] += term * (tau * tau);
    out[3] += term * tau * (tau * tau);
    total += term;
    squares += term * value;
  });
  const double mean = total / total_weight_;
  for (std::size_t at = 0; at < moments.size(); ++at)
    moments[at] -= mean * powers_[at / 4 * 8 + at % 4];

  Matrix right = in_basis(basis_, moments);
  Spline spline{right, basis_.closed};
  smoother_.solve(spline.coefficients);
  const std::span<const double> solution = spline.coefficients.values();

  // With (G + P) c = b, the squares fall by 2 c'b - c'Gc, which is c'b + c'Pc.
  Matrix pull(solution.size(), 1);
  smoother_.add_penalty_pull(spline, pull);
  const double fall = dot(solution, right.values()) - dot(solution, pull.values());
  const double variation = squares - mean * total;

  Trend trend{{solution.begin(), solution.end()}};
  for (double& coefficient : trend.coefficients) coefficient += mean;
  trend.explained = variation > 0 ? std::clamp(fall / variation, 0.0, 1.0) : 0;
  find_extremes(spline, trend);
  return trend;
}

// Only where there are rows: across a gap the spline may swing past anything that was seen.
void TrendSmoother::find_extremes(const Spline& spline, Trend& trend) const {
  double lowest = kInfinity;
  double highest = -kInfinity;
  for (std::size_t span = 0; span < reach_.size(); ++span) {
    const auto [from, to] = reach_[span];
    std::array<double, 4> cubic{};
    for (std::size_t k = 0; k < 4; ++k)
      add_scaled(cubic, spline.coefficients[spline.row(span, k)][0], kBasis[k]);
    // The roots of the slope. Where there are none, these are NaN or infinite and are passed over.
    const double root = std::sqrt(square(cubic[2]) - 3 * cubic[3] * cubic[1]);
    const double q = -cubic[2] - std::copysign(root, cubic[2]);
    for (const double tau : {from, to, q / (3 * cubic[3]), cubic[1] / q}) {
      if (!(tau >= from && tau <= to)) continue;
      const double value = polynomial(cubic, tau);
      lowest = std::min(lowest, value);
      if (value > highest) {
        highest = value;
        trend.peak = (real(span) + (tau + 1) / 2) / real(reach_.size());
      }
    }
  }
  trend.amplitude = highest - lowest;
}

}  // namespace midline
