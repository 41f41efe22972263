#include "solve/smoother.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"

namespace midline {
namespace {

using Block = std::array<std::array<double, 4>, 4>;

/// The integrals of products of second derivatives of the B-splines over one span.
constexpr Block kBending = {{{2.0 / 6, -3.0 / 6, 0, 1.0 / 6},
                             {-3.0 / 6, 1, -3.0 / 6, 0},
                             {0, -3.0 / 6, 1, -3.0 / 6},
                             {1.0 / 6, 0, -3.0 / 6, 2.0 / 6}}};

/// The product of B-splines a and b, as a polynomial in tau.
constexpr auto kProducts = [] {
  std::array<std::array<std::array<double, 7>, 4>, 4> products{};
  for (std::size_t a = 0; a < 4; ++a) {
    for (std::size_t b = 0; b < 4; ++b) {
      for (std::size_t k = 0; k < 16; ++k)
        products[a][b][k / 4 + k % 4] += kBasis[a][k / 4] * kBasis[b][k % 4];
    }
  }
  return products;
}();

double weight_per_span(std::span<const double> powers) {
  double total = 0;
  for (std::size_t at = 0; at < powers.size(); at += 8) total += powers[at];
  return total / real(powers.size() / 8);
}

// Outside these ratios of penalty to weight, rounding swamps the lesser of the two.
constexpr double kLimpest = 1e-11;
constexpr double kStiffest = 1e10;

}  // namespace

double Leverage::at(Place place) const { return polynomial(by_span_[place.piece], place.tau); }

double Leverage::trace(std::span<const double> powers) const {
  double total = 0;
  for (std::size_t span = 0; span < by_span_.size(); ++span)
    total += dot(by_span_[span], powers.subspan(span * 8, 7));
  return total;
}

Smoother::Smoother(const Spline& basis, double length, std::span<const double> powers,
                   double penalty)
    : basis_(basis.with(Matrix(basis.coefficients.rows(), 0))),
      spans_(basis.spans()),
      stiffness_(std::clamp(penalty / cube(length / real(spans_)),
                            (spans_ == 1 ? kStiffest : kLimpest) * weight_per_span(powers),
                            kStiffest * weight_per_span(powers))),
      factor_(system(powers)) {}

double Smoother::penalty_for(double df, const Spline& basis, double length,
                             std::span<const double> powers) {
  const double unit = weight_per_span(powers) * cube(length / real(basis.spans()));
  const auto excess = [&](double log_ratio) {
    return Smoother(basis, length, powers, unit * std::exp(log_ratio)).leverage().trace(powers) -
           df;
  };
  // Newton's method in the logarithm, with the slope of evenly spread rows to begin with and
  // secants after that.
  double low = std::log(kLimpest);
  double high = std::log(kStiffest);
  double x =
      std::clamp(4 * std::log(real(basis.spans()) / (kBandwidthsPerDf * (df - 1))), low, high);
  double value = excess(x);
  double slope = -(df - 1) / 4;
  for (int round = 0; round < 50 && std::abs(value) > 1e-7 * df && high - low > 1e-6; ++round) {
    (value > 0 ? low : high) = x;
    double next = x - value / slope;
    if (!(next > low && next < high)) next = (low + high) / 2;
    const double next_value = excess(next);
    slope = (next_value - value) / (next - x);
    x = next;
    value = next_value;
  }
  return unit * std::exp(x);
}

Banded Smoother::system(std::span<const double> powers) const {
  Banded matrix = basis_.band();
  for (std::size_t span = 0; span < spans_; ++span) {
    for (std::size_t a = 0; a < 4; ++a) {
      for (std::size_t b = a; b < 4; ++b) {
        matrix(basis_.row(span, a), basis_.row(span, b)) +=
            dot(kProducts[a][b], powers.subspan(span * 8, 7)) +
            stiffness_ * firmness(span) * kBending[a][b];
      }
    }
  }
  return matrix;
}

Leverage Smoother::leverage() const {
  const Banded inverse = factor_.inverse_band();
  std::vector<std::array<double, 7>> by_span(spans_);
  for (std::size_t span = 0; span < spans_; ++span) {
    for (std::size_t a = 0; a < 4; ++a) {
      for (std::size_t b = a; b < 4; ++b) {
        add_scaled(by_span[span],
                   (a == b ? 1 : 2) * inverse(basis_.row(span, a), basis_.row(span, b)),
                   kProducts[a][b]);
      }
    }
  }
  return Leverage(std::move(by_span));
}

std::vector<double> Smoother::bandwidths(double penalty) const {
  const Leverage per_weight = leverage();
  std::vector<double> result(spans_);
  for (std::size_t span = 0; span < spans_; ++span)
    result[span] =
        std::cbrt(kBandwidthsPerDf * penalty * firmness(span) * per_weight.at({span, 0}));
  return result;
}

// Lagrange multipliers, one pin at a time: the second pin moves only along what keeps the first.
// The trunks of a tree do not move one another.
void Smoother::meet_pins(const Spline& spline, const Pins& pins, Matrix& change) const {
  const auto end_value = [](const Matrix& c, std::size_t first, std::size_t j) {
    return (c[first][j] + 4 * c[first + 1][j] + c[first + 2][j]) / 6;
  };
  std::vector ends = {std::pair{&pins.start, std::size_t{0}}, std::pair{&pins.end, spans_}};
  for (std::size_t k = 1; spline.skeleton && k < change.rows(); ++k) {
    if (spline.skeleton->parents[k] == k) ends.emplace_back(&pins.start, k);
  }
  Matrix held;
  for (const auto& [pin, first] : ends) {
    if (pin->empty()) continue;
    Matrix response(change.rows(), 1);
    assign(response.values().subspan(first), std::array{1.0 / 6, 4.0 / 6, 1.0 / 6});
    solve(response);
    if (pin == &pins.end && held.rows() > 0)
      add_scaled(response.values(), -end_value(response, 0, 0), held.values());
    scale_by(response.values(), 1 / end_value(response, first, 0));
    for (std::size_t j = 0; j < change.cols(); ++j) {
      const double miss =
          (*pin)[j] - end_value(spline.coefficients, first, j) - end_value(change, first, j);
      for (std::size_t k = 0; k < change.rows(); ++k) change[k][j] += miss * response[k][0];
    }
    held = std::move(response);
  }
}

void Smoother::add_penalty_pull(const Spline& spline, Matrix& right) const {
  for (std::size_t span = 0; span < spans_; ++span) {
    for (std::size_t a = 0; a < 4; ++a) {
      for (std::size_t b = 0; b < 4; ++b) {
        add_scaled(right[spline.row(span, a)], -stiffness_ * firmness(span) * kBending[a][b],
                   spline.coefficients[spline.row(span, b)]);
      }
    }
  }
}

Matrix in_basis(const Spline& basis, std::span<const double> moments) {
  const std::size_t d = moments.size() / (4 * basis.spans());
  Matrix result(basis.coefficients.rows(), d);
  for (std::size_t span = 0; span < basis.spans(); ++span) {
    for (std::size_t k = 0; k < 4; ++k) {
      const auto out = result[basis.row(span, k)];
      for (std::size_t j = 0; j < d; ++j)
        out[j] += dot(kBasis[k], moments.subspan((span * d + j) * 4, 4));
    }
  }
  return result;
}

}  // namespace midline
