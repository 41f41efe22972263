#include "trends/sample_law.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/eigen.hpp"
#include "midline/error.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// Samples that differ in their rows seem to scatter in more ways than they do. So the law is moved
/// up to this far towards that of one direction, which is Student's. Set on `benchmarks/trends.py
/// adjusted`.
constexpr double kCaution = 0.3;

/// By the power method, so it is no less than the squares of `start` along itself.
double largest_eigenvalue(const Matrix& matrix, std::vector<double> start) {
  double value = 0;
  normalise(start);
  for (int round = 0; round < 50; ++round) {
    start = scores_on(matrix, start);
    if (const double last = std::exchange(value, normalise(start)); value <= (1 + 1e-12) * last)
      break;
  }
  return value;
}

}  // namespace

// Under noise of variance 1 / weight, a sample's scores have a `whole` variance, of which the fit
// takes a part. Satterthwaite's rule gives the degrees of freedom of what all samples have left.
SampleLaw::SampleLaw(const Contrasts& contrasts, const ModelRows& model) {
  const Design& design = contrasts.design();
  const std::size_t allowed = contrasts.allowed().lower().rows();
  Matrix first_columns(design.columns(), allowed);
  for (std::size_t j = 0; j < allowed; ++j) first_columns[j][j] = 1;

  std::vector<double> whole(design.blocks());
  std::vector<double> taken(design.blocks());
  const Matrix shapes = transposed(contrasts.emphasised());
  for (std::size_t m = 0; m < shapes.rows(); ++m) {
    const Design::Sums sums = design.sums_of(shapes[m]);
    Matrix on_allowed = design.by_block(sums, first_columns);
    const Matrix on_waves = design.by_block(sums, contrasts.waves());
    for (std::size_t b = 0; b < whole.size(); ++b) {
      contrasts.allowed().forward(on_allowed[b]);
      whole[b] += sums.squares[b];
      taken[b] += dot(on_allowed[b], on_allowed[b]) + dot(on_waves[b], on_waves[b]);
    }
  }
  double spread = 0;
  for (std::size_t b = 0; b < whole.size(); ++b) {
    inflation_.push_back(whole[b] > 0 ? 1 / std::max(1 - taken[b] / whole[b], 1e-3) : 0);
    spread += square(whole[b]) * inflation_.back();
  }
  df_ = square(sum(whole)) / spread;
  if (!(df_ >= 0.5)) {
    throw InputError(
        Fault{"too_few_samples", "",
              "one sample holds nearly all that there is to test, so nothing shows how "
              "samples differ.",
              "Each side needs at least two samples. Without samples, the result holds "
              "for these rows alone."});
  }
  for (const std::vector<std::size_t>& rows : members_of(model.blocks)) {
    const std::vector<double> weights = select(model.weights, rows);
    per_square_.push_back(whole[per_square_.size()] * dot(weights, weights) / square(sum(weights)));
  }
  allow_for_levels(contrasts, model);
}

// Where samples lie at different positions, the fit takes more of their levels than of noise.
void SampleLaw::allow_for_levels(const Contrasts& contrasts, const ModelRows& model) {
  double in_scores = 0;
  double in_scatter = 0;
  for (const std::vector<std::size_t>& rows : members_of(model.blocks)) {
    std::vector<Entry> level;
    level.reserve(rows.size());
    for (const std::size_t row : rows) level.push_back({static_cast<std::uint32_t>(row), 1});
    const Design::Sums sums = contrasts.design().sums(level);
    const std::vector<double> totals = contrasts.design().totals(sums);
    const std::vector<double> scores = scores_on(contrasts.emphasised(), totals);
    // Nothing is left of a level that the model holds.
    if (dot(scores, scores) < 1e-12 * sum(sums.squares)) continue;
    const Matrix scatter = scatter_of(contrasts, sums, totals).scores;
    in_scores += dot(scores, scores);
    in_scatter += dot(scatter.values(), scatter.values());
  }
  if (in_scatter > 0) for_levels_ = std::max(1.0, in_scores / in_scatter);
}

SampleLaw::Scatter SampleLaw::scatter_of(const Contrasts& contrasts, const Design::Sums& sums,
                                         std::span<const double> totals) const {
  std::vector<double> fit = contrasts.null_fit(totals);
  fit.resize(totals.size());
  const std::vector<double> on_waves = scores_on(contrasts.waves(), totals);
  for (std::size_t j = 0; j < fit.size(); ++j) fit[j] += dot(contrasts.waves()[j], on_waves);
  const Design::Sums left = contrasts.design().residual(sums, fit);
  Matrix scores = contrasts.design().by_block(left, contrasts.emphasised());
  for (std::size_t b = 0; b < scores.rows(); ++b) scale_by(scores[b], std::sqrt(inflation_[b]));
  return {std::move(scores), dot(left.squares, per_square_)};
}

Significance SampleLaw::judge(const Contrasts& contrasts, const Design::Sums& sums,
                              std::span<const double> totals) const {
  const std::vector<double> scores = scores_on(contrasts.emphasised(), totals);
  const double squares = dot(scores, scores);
  if (squares <= 1e-14 * sum(sums.squares)) return {};
  auto [scatter, from_rows] = scatter_of(contrasts, sums, totals);
  const double plain = std::max(dot(scatter.values(), scatter.values()), 1e-14 * squares);
  const double from_samples = std::clamp(1 - from_rows / plain, 0.0, 1.0);
  const double factor = df_ * std::lerp(1.0, for_levels_, from_samples);
  const double noise = factor * plain;
  scale_by(scatter.values(), std::sqrt(factor));
  scatter.append(scores);
  const Matrix both = cross_product(scatter, scatter);

  // After a random turn the scores have squares of at most the largest eigenvalue, with this mean
  // and variance. `uneven` is `df_` when all of the scatter lies in one direction.
  const double n = df_ + 1;
  const double total = squares + noise;
  const double seen = n * dot(both.values(), both.values()) / square(total) - 1;
  const double uneven =
      std::lerp(std::max(seen, df_ / real(scores.size())), df_, 2 * from_samples * kCaution / n);
  const double most = std::max(std::lerp(largest_eigenvalue(both, scores), total, kCaution),
                               (1 + uneven) * total / n);
  return {df_ * squares / noise,
          log_beta_tail_for(squares / most, total / (n * most),
                            2 * uneven / (n + 2) * square(total / (n * most)))};
}

}  // namespace midline
