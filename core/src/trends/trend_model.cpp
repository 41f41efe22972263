#include "trends/trend_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "data/eigen.hpp"
#include "support/numeric.hpp"
#include "trends/covariates.hpp"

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

/// Runs of neighbouring rows, in each of which the size of the noise is measured.
Classes stretches_of(const PlacedRows& rows, double df) {
  constexpr double kLeastRows = 30;
  const auto count =
      static_cast<std::size_t>(std::clamp(rows.effective_size() / kLeastRows, 1.0, 2 * df));
  Classes stretches{std::vector<std::uint32_t>(rows.size()), count};
  const double total = sum(rows.weight);
  double passed = 0;
  for (const std::size_t i : rows.order) {
    stretches.of[i] = static_cast<std::uint32_t>(cell(passed / total * real(count), count));
    passed += rows.weight[i];
  }
  return stretches;
}

}  // namespace

Place place_among(std::size_t spans, double share) {
  const double knots = share * real(spans);
  const std::size_t span = cell(knots, spans);
  return {span, 2 * (knots - real(span)) - 1};
}

/// What a model is built from, and does not keep.
struct TrendModel::Layout {
  Layout(const PlacedRows& rows, double asked, const TrendOptions& options,
         std::span<const std::size_t> all)
      : df(asked),
        basis(basis_for(rows, df)),
        weights(rows.weight),
        by_sample(!options.samples.empty()),
        terms{basis.coefficients.rows(), 4},
        powers(8 * basis.spans()),
        reach(basis.spans()) {
    const Regressors everywhere = covariate_terms(options, rows, all);
    centre = everywhere.means(std::vector<double>(all.size(), 1));
    std::vector<std::size_t> among;
    for (std::size_t at = 0; among.size() < rows.size(); ++at) {
      if (all[at] == rows.index[among.size()]) among.push_back(at);
    }
    Regressors covariates = everywhere.of_rows(among);
    if (by_sample) {
      Units units = units_of(options, rows, rows.position);
      blocks = std::move(units.samples);
      weights = std::move(units.weights);
      if (units.within) add_levels(covariates);
    } else {
      blocks = stretches_of(rows, df);
    }
    for (double& weight : weights) weight = rounded(weight);
    add_splines(rows);
    terms.append(covariates);
  }

  void add_levels(Regressors& covariates) {
    const Regressors levels = indicators(blocks);
    for (const double share : levels.means(weights)) centre.push_back(share);
    covariates.append(levels);
    sample_levels = levels.columns;
  }

  void add_splines(const PlacedRows& rows) {
    const double lightest = rows.least_telling_weight();
    terms.entries.reserve(4 * rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto [span, tau] = place_among(basis.spans(), share_of(rows.domain, rows.position[i]));
      float rest = 1;  // so that they sum to 1 as they are rounded
      for (const std::size_t k : {0U, 3U, 2U, 1U}) {
        const float after = k == 1 ? 0 : (rest - static_cast<float>(polynomial(kBasis[k], tau)));
        terms.entries.push_back({static_cast<std::uint32_t>(basis.row(span, k)), rest - after});
        rest = after;
      }
      double term = weights[i];
      for (std::size_t k = 0; k < 8; ++k, term *= tau) powers[8 * span + k] += term;
      if (rows.weight[i] >= lightest)
        reach[span] = {std::min(reach[span].from, tau), std::max(reach[span].to, tau)};
    }
  }

  double df;
  Spline basis;
  std::vector<double> weights;
  bool by_sample;
  Classes blocks;
  Regressors terms;
  std::vector<double> centre;
  std::size_t sample_levels = 0;
  std::vector<double> powers;
  std::vector<Reach> reach;
};

TrendModel::TrendModel(const PlacedRows& rows, double df, const TrendOptions& options,
                       std::span<const std::size_t> all)
    : TrendModel(Layout(rows, df, options, all)) {}

TrendModel::TrendModel(const Layout& layout)
    : basis_(layout.basis),
      design_(layout.terms, layout.weights, layout.blocks),
      smoother_(basis_, 1, layout.powers,
                Smoother::penalty_for(layout.df, basis_, 1, layout.powers)),
      df_(smoother_.leverage().trace(layout.powers)),
      reach_(layout.reach),
      total_weight_(sum(layout.weights)),
      centre_(layout.centre),
      by_sample_(layout.by_sample),
      sample_levels_(layout.sample_levels) {
  std::vector<double> one(design_.columns());
  std::fill_n(one.begin(), coefficients(), 1.0);
  column_sums_ = design_.totals(design_.sums_of(one));
  factorise_covariates();
  weigh_errors(layout);
}

// The B-splines are eliminated first, by their banded factor, which leaves a small dense system.
void TrendModel::factorise_covariates() {
  const std::size_t first = coefficients();
  const std::size_t last = design_.columns();
  if (first == last) return;
  const Matrix cross = design_.gram(0, first, first, last);
  Matrix trends = cross;
  smoother_.solve(trends);
  covariate_trends_ = transposed(trends);

  Matrix gram = design_.gram(first, last, first, last);
  // The rounding of the B-splines leaves about 1e-7 of a column that they hold in full.
  const std::vector<double> least = share_of_diagonal(gram, 1e-5);
  Matrix centred = gram;
  const Point sums = std::span(column_sums_).subspan(first);
  for (std::size_t a = 0; a < centred.rows(); ++a)
    add_scaled(centred[a], -sums[a] / total_weight_, sums);
  beside_mean_ = GramFactor(std::move(centred), least);
  add_scaled(gram.values(), -1, cross_product(cross, trends).values());
  beside_trend_ = GramFactor(std::move(gram), least);
}

std::vector<double> TrendModel::solve(std::vector<double> sums) const {
  const std::span<double> own = std::span(sums).first(coefficients());
  const std::span<double> others = std::span(sums).subspan(coefficients());
  for (std::size_t a = 0; a < others.size(); ++a) others[a] -= dot(own, covariate_trends_[a]);
  beside_trend_.solve(others);
  Matrix alone(1, {own.begin(), own.end()});
  smoother_.solve(alone);
  assign(own, alone.values());
  for (std::size_t a = 0; a < others.size(); ++a) add_scaled(own, -others[a], covariate_trends_[a]);
  return sums;
}

void TrendModel::weigh_errors(const Layout& layout) {
  std::vector<double> weight(design_.blocks());
  std::vector<double> squares(design_.blocks());
  for (std::size_t i = 0; i < layout.weights.size(); ++i) {
    weight[layout.blocks.of[i]] += layout.weights[i];
    squares[layout.blocks.of[i]] += square(layout.weights[i]);
  }
  const double units = square(total_weight_) / (by_sample_ ? dot(weight, weight) : sum(squares));
  const double used = sample_levels_ > 0 ? 1 : df_ + (by_sample_ ? 0 : real(beside_trend_.rank()));
  error_df_ = std::max(units - used, 1.0);

  Matrix influence;
  for (std::size_t step = 0; step <= kGridSteps; ++step) {
    const auto [span, tau] = place_among(basis_.spans(), real(step) / kGridSteps);
    std::vector<double> row(coefficients());
    for (std::size_t k = 0; k < 4; ++k) row[basis_.row(span, k)] += polynomial(kBasis[k], tau);
    row.insert(row.end(), centre_.begin(), centre_.end());
    row = solve(std::move(row));
    scale_by(row, std::sqrt(units / error_df_));
    if (!by_sample_) {
      row = design_.sums_of(row).squares;
      for (std::size_t b = 0; b < row.size(); ++b)
        row[b] *= weight[b] > 0 ? squares[b] / square(weight[b]) : 0;
    }
    influence.append(row);
  }
  influence_ = transposed(influence);
}

// Sandwich estimates. The levels of the samples are left in their residuals, since other samples
// would have other levels.
std::vector<double> TrendModel::errors(const Design::Sums& sums, std::span<const double> left,
                                       std::vector<double> solution) const {
  std::vector<double> variance(kGridSteps + 1);
  if (by_sample_) {
    const std::span<double> levels = std::span(solution).last(sample_levels_);
    std::ranges::fill(levels, dot(levels, std::span(centre_).last(sample_levels_)));
    const Matrix pulls = design_.by_block(design_.residual(sums, solution), influence_);
    for (std::size_t b = 0; b < pulls.rows(); ++b) {
      for (std::size_t g = 0; g < variance.size(); ++g) variance[g] += square(pulls[b][g]);
    }
  } else {
    variance = scores_on(influence_, left);
  }
  for (double& value : variance) value = std::sqrt(value);
  return variance;
}

Trend TrendModel::smooth(Column column) const {
  const Design::Sums sums = design_.sums(column);
  std::vector<double> totals = design_.totals(sums);
  const double total = sum(std::span(totals).first(coefficients()));
  add_scaled(totals, -total / total_weight_, column_sums_);
  std::vector<double> solution = solve(totals);
  for (std::size_t k = 0; k < coefficients(); ++k) solution[k] += total / total_weight_;
  const std::vector<double> left = design_.squares_left(sums, solution);

  const std::span<double> others = std::span(totals).subspan(coefficients());
  beside_mean_.forward(others);
  const double variation = sum(sums.squares) - square(total) / total_weight_ - dot(others, others);

  const std::span<const double> own = std::span(solution).first(coefficients());
  Trend trend{{own.begin(), own.end()}, errors(sums, left, solution)};
  const double level = dot(centre_, std::span(solution).subspan(coefficients()));
  for (double& coefficient : trend.coefficients) coefficient += level;
  if (variation > 1e-6 * sum(sums.squares))
    trend.explained = std::clamp(1 - sum(left) / variation, 0.0, 1.0);
  find_extremes(trend);
  return trend;
}

// Only where there are rows: across a gap the spline may swing past anything that was seen.
void TrendModel::find_extremes(Trend& trend) const {
  double lowest = kInfinity;
  double highest = -kInfinity;
  for (std::size_t span = 0; span < reach_.size(); ++span) {
    const auto [from, to] = reach_[span];
    std::array<double, 4> cubic{};
    for (std::size_t k = 0; k < 4; ++k)
      add_scaled(cubic, trend.coefficients[basis_.row(span, k)], kBasis[k]);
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
