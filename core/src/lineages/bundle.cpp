#include "lineages/bundle.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solve/smoother.hpp"
#include "support/banded.hpp"

namespace midline {
namespace {

/// A spline starts at these shares of its first three coefficients.
constexpr std::array<double, 3> kAtStart = {1.0 / 6, 4.0 / 6, 1.0 / 6};

}  // namespace

Bundle::Bundle(std::span<const Stretch> stretches, const Matrix& forks, double step)
    : rows_(stretches.size()), forks_(stretches.size()) {
  const auto shared = [&](std::size_t a, std::size_t b) {
    return forks[a][b] == kApart
               ? 0
               : 4 + static_cast<std::size_t>(std::max(forks[a][b] / step - 0.5, 0.0));
  };
  std::vector<Spline> splines;
  std::size_t longest = 0;
  for (std::size_t a = 0; a < stretches.size(); ++a) {
    const auto& [path, from, to] = stretches[a];
    auto spans = static_cast<std::size_t>(std::max(std::ceil((to - from) / step), 2.0));
    for (std::size_t b = 0; b < stretches.size(); ++b) {
      if (b == a || shared(a, b) == 0) continue;
      spans = std::max(spans, shared(a, b) - 1);
      forks_[a].push_back(real(shared(a, b) - 3) * step);
    }
    splines.push_back(resample(path, spans, from, from + real(spans) * step));
    longest = std::max(longest, spans + 3);
  }

  std::vector<double> sharers;
  for (std::size_t k = 0; k < longest; ++k) {
    for (std::size_t a = 0; a < splines.size(); ++a) {
      if (k >= splines[a].coefficients.rows()) continue;
      std::size_t b = 0;
      while (b < a && k >= shared(a, b)) ++b;
      if (b == a) {
        rows_[a].push_back(sharers.size());
        coefficients_.append(splines[a].coefficients[k]);
        sharers.push_back(1);
      } else {
        rows_[a].push_back(rows_[b][k]);
        add_scaled(coefficients_[rows_[a][k]], 1, splines[a].coefficients[k]);
        ++sharers[rows_[a][k]];
      }
    }
  }
  for (std::size_t row = 0; row < sharers.size(); ++row)
    scale_by(coefficients_[row], 1 / sharers[row]);
  reshape();
}

void Bundle::reshape() {
  shapes_.clear();
  for (const auto& rows : rows_) shapes_.emplace_back(Spline{select_rows(coefficients_, rows)});
}

Bundle Bundle::lifted(const Components& space) const {
  Bundle result = *this;
  result.coefficients_ = space.lift(coefficients_);
  result.reshape();
  return result;
}

Smoother Bundle::smoother(std::size_t lineage, const Sums& sums, Bandwidths bandwidths) const {
  const Shape& shape = shapes_[lineage];
  std::vector<double> firmness(shape.spline.spans(), 1.0);
  for (std::size_t span = 0; span < firmness.size(); ++span) {
    const double position = shape.path().rough_position({span, 0});
    for (const double fork : forks_[lineage]) {
      if (position > fork && position < fork + 3 * bandwidths.at_forks)
        firmness[span] = square(square(bandwidths.at_forks / bandwidths.usual));
    }
  }
  return {shape.spline, shape.length(), sums.powers,
          sums.weight / shape.length() * square(square(bandwidths.usual)), std::move(firmness)};
}

void Bundle::smooth(std::span<const Sums> sums, Bandwidths bandwidths, Point pin) {
  std::size_t reach = 0;
  for (const auto& rows : rows_) {
    for (std::size_t k = 3; k < rows.size(); ++k) reach = std::max(reach, rows[k] - rows[k - 3]);
  }
  Banded system(coefficients_.rows(), reach);
  Matrix change(coefficients_.rows(), coefficients_.cols());
  for (std::size_t lineage = 0; lineage < size(); ++lineage) {
    const Shape& shape = shapes_[lineage];
    const std::vector<std::size_t>& rows = rows_[lineage];
    const Smoother alone = smoother(lineage, sums[lineage], bandwidths);
    const Banded own = alone.system(shape.spline, sums[lineage].powers);
    Matrix pull = in_basis(shape.spline, sums[lineage].moments);
    alone.add_penalty_pull(shape.spline, pull);
    for (std::size_t a = 0; a < rows.size(); ++a) {
      add_scaled(change[rows[a]], 1, pull[a]);
      for (std::size_t b = a; b < std::min(a + 4, rows.size()); ++b)
        system(rows[a], rows[b]) += own(a, b);
    }
    if (pin.empty()) continue;
    // The pin is a row so heavy that it is met to about eight digits.
    const double heavy = 1e8 * sums[lineage].weight;
    const std::vector<double> start = shape.path().extended_point(0);
    for (std::size_t a = 0; a < 3; ++a) {
      add_scaled(change[rows[a]], heavy * kAtStart[a], pin);
      add_scaled(change[rows[a]], -heavy * kAtStart[a], start);
      for (std::size_t b = a; b < 3; ++b)
        system(rows[a], rows[b]) += heavy * kAtStart[a] * kAtStart[b];
    }
  }
  BandedFactor(std::move(system)).solve(change);
  add_scaled(coefficients_.values(), 1, change.values());
  reshape();
}

}  // namespace midline
