#include "trends/contrasts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/eigen.hpp"
#include "support/numeric.hpp"
#include "trends/covariates.hpp"

namespace midline {
namespace {

Shapes complete(ModelRows& model, const Hypothesis& hypothesis, const TrendOptions& options,
                std::size_t count) {
  const PlacedRows& rows = hypothesis.rows;
  model.terms.append(covariate_terms(options, rows, rows.index));
  if (hypothesis.compares())
    model.terms.append(broken_line(rows.position, rows.position, hypothesis.shared_knots));
  Shapes shapes = shapes_for(hypothesis, model.weights, count);
  model.terms.append(indicators(shapes.cells));
  return shapes;
}

/// Columns from rows, of which there may be none.
Matrix as_columns(const Matrix& rows, std::size_t length) {
  return rows.rows() == 0 ? Matrix(length, 0) : transposed(rows);
}

}  // namespace

/// What the first columns leave of some shapes.
struct Contrasts::Residuals {
  /// A row for each shape.
  Matrix mixtures;
  /// Their weighted products, and each one's squares before anything was taken away.
  Matrix gram;
  std::vector<double> whole;
};

Contrasts::Contrasts(const Hypothesis& hypothesis, const TrendOptions& options, std::size_t shapes,
                     ModelRows& model)
    : Contrasts(complete(model, hypothesis, options, shapes), hypothesis.compares(), model) {}

Contrasts::Contrasts(const Shapes& shapes, bool compares, ModelRows& model)
    : design_(model.terms, model.weights, model.blocks) {
  const std::size_t columns = design_.columns();
  const std::size_t first = columns - shapes.cells.count;
  allowed_ = GramFactor(design_.gram(0, first, 0, first));
  // Where a side is alone, its shape and the shared trend differ by no more than their corners.
  const double least_share = compares ? 0.03 : 1e-6;

  Residuals slow = residuals(shapes.waves);
  scale_by(slow.whole, least_share);
  const GramFactor factor(slow.gram, slow.whole);
  Matrix orthonormal = transposed(slow.mixtures);
  for (std::size_t j = 0; j < columns; ++j) factor.forward(orthonormal[j]);
  orthonormal = transposed(orthonormal);
  Matrix waves;
  Matrix emphasised;
  for (std::size_t m = 0; m < orthonormal.rows(); ++m) {
    if (!factor.keeps(m)) continue;
    waves.append(orthonormal[m]);
    scale_by(orthonormal[m], std::sqrt(shapes.emphasis[m]));
    emphasised.append(orthonormal[m]);
  }
  waves_ = as_columns(waves, columns);
  emphasised_ = as_columns(emphasised, columns);

  const Residuals local = residuals(shapes.windows);
  Matrix windows;
  for (std::size_t m = 0; m < local.whole.size(); ++m) {
    if (local.gram[m][m] > least_share * local.whole[m]) windows.append(local.mixtures[m]);
  }
  windows_ = as_columns(windows, columns);
  if (!compares) return;

  const Residuals sides = residuals(shapes.sides);
  std::vector<double> least = sides.whole;
  scale_by(least, 1e-7);
  const GramFactor between(sides.gram, least);
  // Their shapes could still be told apart, but not which is higher.
  if (between.rank() == 0) waves_ = Matrix(columns, 0);
  const auto present =
      static_cast<double>(std::ranges::count_if(least, [](double x) { return x > 0; }));
  levels_ = transposed(sides.mixtures);
  for (std::size_t j = 0; j < columns; ++j) {
    between.solve(levels_[j]);
    const double mean = sum(levels_[j]) / present;
    for (std::size_t k = 0; k < least.size(); ++k)
      levels_[j][k] = least[k] > 0 ? levels_[j][k] - mean : kNaN;
  }
}

Contrasts::Residuals Contrasts::residuals(const Matrix& shapes) const {
  Residuals result{{}, Matrix(shapes.rows(), shapes.rows()), {}};
  const std::size_t first = allowed_.lower().rows();
  Matrix pulls;
  for (std::size_t m = 0; m < shapes.rows(); ++m) {
    std::vector<double> mixture(first);
    mixture.insert(mixture.end(), shapes[m].begin(), shapes[m].end());
    const std::vector<double> totals = design_.totals(design_.sums_of(mixture));
    result.whole.push_back(dot(totals, mixture));
    add_scaled(std::span(mixture).first(first), -1, null_fit(totals));
    result.mixtures.append(mixture);
    pulls.append(design_.totals(design_.sums_of(mixture)));
  }
  if (shapes.rows() > 0) result.gram = product(pulls, transposed(result.mixtures));
  return result;
}

std::vector<double> Contrasts::null_fit(std::span<const double> totals) const {
  std::vector<double> coefficients(totals.data(), totals.data() + allowed_.lower().rows());
  allowed_.solve(coefficients);
  return coefficients;
}

}  // namespace midline
