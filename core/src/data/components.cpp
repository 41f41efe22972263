#include "data/components.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/eigen.hpp"
#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

constexpr std::size_t kMostComponents = 32;
constexpr std::size_t kFewestComponents = 10;

/// Gram-Schmidt, twice over. A row that adds no direction becomes zero.
void orthonormalise(Matrix& rows) {
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    for (int pass = 0; pass < 2; ++pass) {
      normalise(rows[i]);
      for (std::size_t k = 0; k < i; ++k) add_scaled(rows[i], -dot(rows[i], rows[k]), rows[k]);
    }
    if (normalise(rows[i]) < 0.5) scale_by(rows[i], 0);
  }
}

/// Orthonormal rows that nearly span the leading components of the rows in all the `parts`.
Matrix leading_subspace(const std::vector<Matrix>& parts, int rounds, const Workers& workers) {
  const std::size_t d = parts[0].cols();
  std::vector<Matrix> sums(parts.size());
  Matrix basis;
  for (int round = 0; round <= rounds; ++round) {
    const Matrix columns = transposed(basis);
    workers.run(parts.size(), [&](std::size_t part) {
      // The first round mixes the rows at random, so the result turns with the data.
      Matrix mix(parts[part].rows(), kMostComponents);
      Random random(0, part);
      if (round > 0) {
        mix = product(parts[part], columns);
      } else {
        for (double& value : mix.values()) value = random.uniform() - 0.5;
      }
      sums[part] = cross_product(parts[part], mix);
    });
    Matrix total(d, kMostComponents);
    for (const Matrix& part : sums) add_scaled(total.values(), 1, part.values());
    basis = transposed(total);
    orthonormalise(basis);
  }
  return basis;
}

Matrix stacked(const std::vector<Matrix>& parts) {
  std::vector<double> values;
  for (const Matrix& part : parts)
    values.insert(values.end(), part.values().begin(), part.values().end());
  return {parts[0].cols(), std::move(values)};
}

/// Weights under which no row counts for more than one a little outside the bulk of them.
std::vector<double> resistant_weights(const Sample& sample) {
  std::vector<double> radius(sample.size());
  for (std::size_t i = 0; i < radius.size(); ++i)
    radius[i] = dot(sample.points[i], sample.points[i]);
  std::vector<double> scratch = radius;
  const double limit = 4 * quantile(scratch, 0.8);
  std::vector<double> weights = tempered(sample.weights);
  for (std::size_t i = 0; i < radius.size(); ++i) {
    if (radius[i] > limit && limit > 0) weights[i] *= limit / radius[i];
  }
  return weights;
}

/// The places of some rows' missing values.
class Gaps {
 public:
  /// Puts in each the column's median, which is 0.
  explicit Gaps(Matrix& points) : columns_(points.rows()) {
    for (std::size_t i = 0; i < points.rows(); ++i) {
      for (std::size_t j = 0; j < points.cols(); ++j) {
        if (!std::isnan(points[i][j])) continue;
        columns_[i].push_back(j);
        points[i][j] = 0;
      }
    }
  }

  /// Each component is shrunk by the share of it that is noise, or the gaps would never move.
  void fill(Matrix& points, const Components& space, double noise) const {
    std::vector<double> centred(points.cols());
    for (std::size_t i = 0; i < points.rows(); ++i) {
      for (std::size_t j = 0; j < centred.size(); ++j) centred[j] = points[i][j] - space.origin[j];
      for (const std::size_t j : columns_[i]) points[i][j] = space.origin[j];
      for (std::size_t k = 0; k < space.variances.size(); ++k) {
        const double score = (1 - noise / space.variances[k]) * dot(centred, space.axes[k]);
        for (const std::size_t j : columns_[i]) points[i][j] += score * space.axes[k][j];
      }
    }
  }

 private:
  std::vector<std::vector<std::size_t>> columns_;
};

}  // namespace

void Components::keep(std::size_t count) {
  const auto kept = axes.values().first(count * axes.cols());
  axes = Matrix(axes.cols(), {kept.begin(), kept.end()});
  variances.resize(count);
}

Matrix Components::reduce(const Matrix& points) const {
  // A few rows at a time, so that no centred copy of them all is made.
  constexpr std::size_t kRows = 32;
  const Matrix columns = transposed(axes);
  Matrix reduced(points.rows(), axes.rows());
  Matrix centred(kRows, points.cols());
  for (std::size_t first = 0; first < points.rows(); first += kRows) {
    const std::size_t count = std::min(kRows, points.rows() - first);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = 0; j < points.cols(); ++j)
        centred[i][j] = points[first + i][j] - origin[j];
    }
    kernels().multiply(centred.values().data(), points.cols(), 1, columns.values().data(), count,
                       points.cols(), axes.rows(), reduced[first].data());
  }
  return reduced;
}

Matrix Components::lift(const Matrix& coordinates) const {
  Matrix points = product(coordinates, axes);
  for (std::size_t i = 0; i < points.rows(); ++i) add_scaled(points[i], 1, origin);
  return points;
}

Components principal_components(const Matrix& points, std::span<const double> weights,
                                std::vector<double> origin, int rounds, const Workers& workers) {
  const double total_weight = sum(weights);
  const Chunks chunks(points.rows(), points.cols());
  std::vector<Matrix> parts;
  Components result;
  for (std::size_t chunk = 0; chunk < chunks.count(); ++chunk) {
    Matrix& part = parts.emplace_back(chunks.end(chunk) - chunks.begin(chunk), points.cols());
    for (std::size_t i = 0, row = chunks.begin(chunk); i < part.rows(); ++i, ++row) {
      const double factor = std::sqrt(weights[row] / total_weight);
      for (std::size_t j = 0; j < part.cols(); ++j)
        part[i][j] = factor * (points[row][j] - origin[j]);
    }
    result.total_variance += dot(part.values(), part.values());
  }

  const bool wide = points.cols() > kMostComponents;
  Matrix basis;
  if (wide) {
    basis = leading_subspace(parts, rounds, workers);
    const Matrix columns = transposed(basis);
    workers.run(parts.size(),
                [&](std::size_t part) { parts[part] = product(parts[part], columns); });
  }
  const Matrix narrow = stacked(parts);
  Eigen eigen = symmetric_eigen(cross_product(narrow, narrow));
  const Matrix scores = product(narrow, transposed(eigen.vectors));
  for (std::size_t k = 0; k < scores.cols(); ++k) {
    double skew = 0;
    for (std::size_t i = 0; i < scores.rows(); ++i) skew += cube(scores[i][k]);
    if (skew < 0) scale_by(eigen.vectors[k], -1);
  }
  result.origin = std::move(origin);
  result.axes = wide ? product(eigen.vectors, basis) : std::move(eigen.vectors);
  result.variances = std::move(eigen.values);
  return result;
}

Components search_space(const Sample& sample, const Workers& workers) {
  const std::vector<double> weights = resistant_weights(sample);
  Components space = principal_components(sample.points, weights,
                                          weighted_mean(sample.points, weights), 3, workers);
  const std::size_t d = sample.points.cols();
  // Pure noise spreads its sample variances up to this many times their mean (Marchenko and
  // Pastur).
  const double noise_edge = square(1 + std::sqrt(real(d) / real(sample.size())));
  double rest = space.total_variance - space.variances[0];
  std::size_t count = 1;
  for (; count < space.variances.size(); rest -= space.variances[count++]) {
    const double variance = space.variances[count];
    if (variance <= 1e-14 * space.variances[0]) break;
    if (count >= kFewestComponents && variance < 1.5 * noise_edge * rest / real(d - count)) break;
  }
  space.keep(count);
  return space;
}

Sample completed(Sample sample) {
  std::vector<std::size_t> whole;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    if (!std::isnan(sum(sample.points[i]))) whole.push_back(i);
  }
  if (whole.size() == sample.size()) return sample;
  if (whole.size() >= 20 && 3 * whole.size() >= sample.size()) return sample.subset(whole);

  // The components are learnt from a part of the rows, and the rest only follow them.
  constexpr std::size_t kEnoughRows = 1000;
  constexpr int kRounds = 14;
  std::vector<std::size_t> part;
  for (std::size_t i = 0; i < sample.size(); i += 1 + sample.size() / (2 * kEnoughRows))
    part.push_back(i);
  Sample teachers = sample.subset(part);
  const Gaps theirs(teachers.points);
  const Gaps all(sample.points);
  // The first guesses are themselves noise, which would pass for components and then confirm
  // themselves. So components are let in gradually, from the widest down.
  for (int round = 0; round < kRounds; ++round) {
    const std::vector<double> weights = resistant_weights(teachers);
    Components space =
        principal_components(teachers.points, weights, weighted_mean(teachers.points, weights), 1);
    const double noise = std::max(space.variances[space.variances.size() / 2],
                                  0.25 * space.variances[0] * std::pow(0.6, round));
    const auto clear = [&](double variance) { return variance > 2 * std::abs(noise); };
    space.keep(static_cast<std::size_t>(std::ranges::count_if(space.variances, clear)));
    theirs.fill(teachers.points, space, noise);
    all.fill(sample.points, space, noise);
  }
  return sample;
}

}  // namespace midline
