#include "classic/spline_system.hpp"

#include <algorithm>
#include <cmath>

#include "support/numeric.hpp"

namespace midline::classic {
namespace {

double scaled_knot(const SplineSums& sums, std::size_t k) {
  return (sums.knots[k] - sums.knots.front()) / (sums.knots.back() - sums.knots.front());
}

/// The knots that are kept, with each end four times.
std::vector<double> thinned_knots(const SplineSums& sums, double least_gap) {
  std::vector<double> knots(4, 0.0);
  for (std::size_t k = 1; k < sums.intervals(); ++k) {
    const double knot = scaled_knot(sums, k);
    if (knot - knots.back() > least_gap && 1 - knot > least_gap) knots.push_back(knot);
  }
  knots.insert(knots.end(), 4, 1.0);
  return knots;
}

/// The polar forms of the four B-splines on the span from t[3] to t[4].
Four blossom(const double* t, const std::array<double, 3>& at) {
  Four values = {1, 0, 0, 0};
  for (std::size_t degree = 1; degree < 4; ++degree) {
    double carried = 0;
    for (std::size_t k = 0; k < degree; ++k) {
      const double left = t[4 + k - degree];
      const double right = t[4 + k];
      const double share = values[k] / (right - left);
      values[k] = carried + share * (right - at[degree - 1]);
      carried = share * (at[degree - 1] - left);
    }
    values[degree] = carried;
  }
  return values;
}

/// The second derivatives at t[3] of the three B-splines that are not zero there.
std::array<double, 3> curvatures(const double* t) {
  const double before = 6 / ((t[4] - t[2]) * (t[4] - t[1]));
  const double after = 6 / ((t[4] - t[2]) * (t[5] - t[2]));
  return {before, -before - after, after};
}

Banded penalised(Banded gram, double penalty, const Banded& roughness) {
  gram.add(penalty, roughness);
  return gram;
}

}  // namespace

SplineBasis::SplineBasis(const SplineSums& sums, double least_gap)
    : SplineBasis(sums, thinned_knots(sums, least_gap)) {}

SplineBasis::SplineBasis(const SplineSums& sums, const std::vector<double>& knots)
    : pieces_(sums.intervals()), gram_(knots.size() - 4, 3), penalty_(knots.size() - 4, 3) {
  const std::size_t spans = knots.size() - 7;
  for (std::size_t span = 0; span < spans; ++span) {
    const auto [a, b, c] = curvatures(&knots[span]);
    const auto [e, f, g] = curvatures(&knots[span + 1]);
    const Four left = {a, b, c, 0};
    const Four right = {0, e, f, g};
    const double sixth = (knots[span + 4] - knots[span + 3]) / 6;
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = i; j < 4; ++j) {
        penalty_(span + i, span + j) +=
            sixth * (left[i] * (2 * left[j] + right[j]) + right[i] * (left[j] + 2 * right[j]));
      }
    }
  }

  for (std::size_t k = 0, span = 0; k < sums.intervals(); ++k) {
    const double from = scaled_knot(sums, k);
    const double to = scaled_knot(sums, k + 1);
    while (span + 1 < spans && knots[span + 4] <= from) ++span;
    const double* t = &knots[span];
    pieces_[k] = {span,
                  {blossom(t, {from, from, from}), blossom(t, {from, from, to}),
                   blossom(t, {from, to, to}), blossom(t, {to, to, to})}};
    const auto& bezier = pieces_[k].bezier;
    for (std::size_t a = 0; a < 4; ++a) {
      Four mixed{};
      for (std::size_t b = 0; b < 4; ++b) add_scaled(mixed, sums.gram[k][a][b], bezier[b]);
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = i; j < 4; ++j) gram_(span + i, span + j) += bezier[a][i] * mixed[j];
      }
    }
  }
}

double SplineBasis::spar_unit() const {
  const bool trimmed = gram_.size() >= 6;
  double data = 0;
  double roughness = 0;
  for (std::size_t j = trimmed ? 2 : 0; j < gram_.size() - (trimmed ? 3 : 0); ++j) {
    data += gram_(j, j);
    roughness += penalty_(j, j);
  }
  return data / roughness;
}

// Bending within a gap h costs about penalty / h^3. Where that is a million times the weight of all
// the rows, a knot changes nothing, but its terms would swamp theirs in the factorisation. That is
// what keeps smooth.spline from reaching a low df on uneven positions.
SplineSystem::SplineSystem(const SplineSums& sums, double penalty)
    : sums_(sums),
      basis_(sums, std::cbrt(penalty / stiffest(sums))),
      factor_(penalised(basis_.gram_, std::min(penalty, stiffest(sums)), basis_.penalty_)) {}

double SplineSystem::df() const {
  const Banded inverse = factor_.inverse_band();
  double trace = 0;
  for (std::size_t i = 0; i < inverse.size(); ++i) {
    for (std::size_t j = i; j < std::min(i + 4, inverse.size()); ++j)
      trace += (i == j ? 1 : 2) * inverse(i, j) * basis_.gram_(i, j);
  }
  return trace;
}

std::vector<std::array<Four, 4>> SplineSystem::leverage_forms() const {
  const Banded inverse = factor_.inverse_band();
  std::vector<std::array<Four, 4>> forms(sums_.intervals());
  for (std::size_t k = 0; k < forms.size(); ++k) {
    const auto& [first, bezier] = basis_.pieces_[k];
    for (std::size_t a = 0; a < 4; ++a) {
      Four mixed{};
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < 4; ++j)
          mixed[j] += bezier[a][i] * inverse(first + i, first + j);
      }
      for (std::size_t b = 0; b < 4; ++b) forms[k][a][b] = dot(mixed, bezier[b]);
    }
  }
  return forms;
}

Matrix SplineSystem::solve(std::size_t first, std::size_t count) const {
  Matrix coefficients(basis_.gram_.size(), count);
  for (std::size_t k = 0; k < sums_.intervals(); ++k) {
    const SplineBasis::Piece& piece = basis_.pieces_[k];
    for (std::size_t a = 0; a < 4; ++a) {
      for (std::size_t i = 0; i < 4; ++i) {
        add_scaled(coefficients[piece.first + i], piece.bezier[a][i],
                   sums_.moments[4 * k + a].subspan(first));
      }
    }
  }
  factor_.solve(coefficients);

  Matrix points(3 * sums_.intervals() + 1, count);
  for (std::size_t k = 0; k < sums_.intervals(); ++k) {
    const SplineBasis::Piece& piece = basis_.pieces_[k];
    for (std::size_t a = k == 0 ? 0 : 1; a < 4; ++a) {
      for (std::size_t i = 0; i < 4; ++i)
        add_scaled(points[3 * k + a], piece.bezier[a][i], coefficients[piece.first + i]);
    }
  }
  return points;
}

}  // namespace midline::classic
