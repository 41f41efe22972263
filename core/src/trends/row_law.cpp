#include "trends/row_law.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "data/eigen.hpp"

namespace midline {
namespace {

/// Up to so many rows, every value is shuffled.
constexpr double kFewRows = Shuffles::kMostMoved;
/// A feature is lumpy if its squares are as if held by fewer equal values than this.
constexpr double kFewValues = 10;
/// The windows' share of the level of the test. The waves have the rest.
constexpr double kWindowShare = 0.12;
constexpr double kMostForWindows = 0.01;

/// The variance of a stratum's squared scores over all shuffles of values whose squares sum to 1,
/// and whose fourth powers to `fourth`. The terms are those of a quadratic form, by the pattern in
/// which its four indices coincide.
double shuffled_variance(const Stratum& stratum, double fourth) {
  const double n = stratum.rows;
  const double d = stratum.fourth;
  const double pairs = square(stratum.trace) + 2 * stratum.gram_squares;
  return d * fourth / n + (4 * d * fourth + (pairs - 3 * d) * (1 - fourth)) / (n * (n - 1)) +
         (12 * d - 2 * pairs) * (2 * fourth - 1) / (n * (n - 1) * (n - 2)) +
         (pairs - 6 * d) * (3 - 6 * fourth) / (n * (n - 1) * (n - 2) * (n - 3)) -
         square(stratum.trace / (n - 1));
}

/// The least level at which either test rejects, when they divide it between them. Only a small
/// p-value of a window counts, so the windows' part stops growing.
double either(double log_p_of_waves, double log_p_of_windows) {
  const double waves =
      std::min(log_p_of_waves - std::log1p(-kWindowShare),
               std::log(std::min(std::exp(log_p_of_waves) + kMostForWindows, 1.0)));
  if (log_p_of_windows > std::log(kMostForWindows)) return waves;
  return std::min(waves, log_p_of_windows - std::log(kWindowShare));
}

}  // namespace

/// The smooth law of one feature's squared scores on the waves.
class RowLaw::Waves {
 public:
  Waves(const RowLaw& law, std::span<const Noise> noise, std::vector<double> scores)
      : law_(law),
        noise_(noise),
        direction_(std::move(scores)),
        squares_(square(normalise(direction_))) {
    Matrix covariance(direction_.size(), direction_.size());
    double fourths = 0;
    for (std::size_t s = 0; s < noise.size(); ++s) {
      const Stratum& stratum = law.strata_[s];
      const auto& [mean, second, third, fourth, listed, scale] = noise[s];
      if (second == 0) continue;
      const double variance = second / (stratum.rows - 1);
      add_scaled(covariance.values(), variance, stratum.gram.values());
      mean_ += variance * stratum.trace;
      fourths += fourth * square(stratum.trace / (stratum.rows - 1));
      if (stratum.rows < 4) continue;
      variance_ += square(second) * shuffled_variance(stratum, fourth / square(second)) -
                   2 * square(variance) * stratum.gram_squares;
    }
    const double second = dot(covariance.values(), covariance.values());
    variance_ += 2 * second;
    lumpy_ = kFewValues * fourths > square(mean_);
    // A sum of unequal chi-squares is near to a constant and equal ones with the same three
    // moments.
    const double unit = dot(product(covariance, covariance).values(), covariance.values()) / second;
    shift_ = std::max(mean_ - second / unit, 0.0);
    most_ = law.residual_df_ * std::max(unit, dot(scores_on(covariance, direction_), direction_));
  }

  [[nodiscard]] double squares() const { return squares_; }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] bool lumpy() const { return lumpy_; }

  [[nodiscard]] double f_ratio() const {
    return squares_ / mean_ * std::max(most_ - mean_, 0.0) /
           std::max(most_ - squares_, 1e-14 * most_);
  }

  [[nodiscard]] double log_p(double squares) const {
    if (!(variance_ > 0 && mean_ - shift_ < most_)) return 0;
    return log_beta_tail_for((squares - shift_) / most_, (mean_ - shift_) / most_,
                             variance_ / square(most_));
  }

  /// The same, for squares cut down to what would be as surprising for normal values.
  [[nodiscard]] double far_log_p() const {
    Lumps lumps;
    for (std::size_t s = 0; s < noise_.size(); ++s) {
      const Stratum& stratum = law_.strata_[s];
      if (noise_[s].second == 0) continue;
      const std::vector<double> entries = scores_on(stratum.examples, direction_);
      Lumps powers;
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const double squared = stratum.stands_for[i] * square(entries[i]);
        powers = {powers.second + squared, powers.third + squared * entries[i],
                  powers.fourth + squared * square(entries[i])};
      }
      add_lumps(lumps, powers, noise_[s], stratum.rows);
    }
    if (!(lumps.second > 0)) return 0;
    return log_p(squares_ * surprise_ratio(std::sqrt(squares_ / lumps.second), lumps.jump()));
  }

  /// Of the sum of a stratum's shuffled values times entries with these sums of powers.
  static void add_lumps(Lumps& lumps, const Lumps& powers, const Noise& noise, double rows) {
    lumps.second += powers.second * noise.second / (rows - 1);
    lumps.third += powers.third * noise.third / rows;
    lumps.fourth += (powers.fourth - 3 * square(powers.second) / rows) *
                    (noise.fourth - 3 * square(noise.second) / rows) / rows;
  }

 private:
  const RowLaw& law_;
  std::span<const Noise> noise_;
  std::vector<double> direction_;
  double squares_;
  double mean_ = 0;
  double variance_ = 0;
  double shift_ = 0;
  double most_ = 0;
  bool lumpy_ = false;
};

RowLaw::RowLaw(const Contrasts& contrasts, const ModelRows& model,
               std::span<const std::size_t> order)
    : strata_(describe_strata(contrasts, model, order)) {
  for (std::size_t i = 0; i < model.weights.size(); ++i) {
    stratum_of_.push_back(
        static_cast<std::uint8_t>(model.weights[i] > 0 ? model.blocks.of[i] : strata_.size()));
  }
  std::vector<Matrix> decks;
  for (Stratum& stratum : strata_) {
    rows_ += stratum.rows;
    decks.push_back(std::move(stratum.deck));
  }
  shuffles_ = Shuffles(std::move(decks));
  residual_df_ = rows_ - real(contrasts.allowed().rank());
}

// Powers are summed about a pivot that must be near each mean. For a sparse feature 0 is, which
// spares a pass.
std::vector<RowLaw::Noise> RowLaw::deviations(Column column) const {
  std::vector<Noise> noise(strata_.size() + 1);
  if (4 * real(column.size()) > rows_) {
    for (const auto [row, value] : column) noise[stratum_of_[row]].mean += value;
    for (std::size_t s = 0; s < strata_.size(); ++s) noise[s].mean /= strata_[s].rows;
  }
  std::vector<std::array<double, 4>> powers(noise.size());
  const auto add = [&](std::size_t s, double value, double count) {
    const double x = value - noise[s].mean;
    const std::array<double, 4> terms{x, x * x, x * x * x, x * x * (x * x)};
    for (std::size_t k = 0; k < 4; ++k) powers[s][k] += count * terms[k];
  };
  for (const auto [row, value] : column) {
    add(stratum_of_[row], value, 1);
    noise[stratum_of_[row]].listed += 1;
  }
  noise.pop_back();
  for (std::size_t s = 0; s < noise.size(); ++s) {
    add(s, 0, strata_[s].rows - noise[s].listed);
    const auto [first, second, third, fourth] = powers[s];
    const double d = first / strata_[s].rows;
    noise[s].mean += d;
    noise[s].second = std::max(second - d * first, 0.0);
    noise[s].third = third - d * (3 * second - 2 * d * first);
    noise[s].fourth = fourth - d * (4 * third - d * (6 * second - 3 * d * first));
  }
  return noise;
}

// By Bonferroni's rule, over both signs of every window.
double RowLaw::log_p_of_windows(Point scores, std::span<const Noise> noise) const {
  constexpr double kLeastZ = 3;
  std::vector<double> variance(scores.size());
  for (std::size_t s = 0; s < noise.size(); ++s)
    add_scaled(variance, noise[s].second / (strata_[s].rows - 1), strata_[s].window_powers[0]);
  // Rounding alone is left of a window that lies where the feature is constant.
  const double least = 1e-9 * variance[index_of_max(variance)];
  double log_p = 0;
  for (std::size_t m = 0; m < scores.size(); ++m) {
    const double z = std::abs(scores[m]) / std::sqrt(variance[m]);
    if (!(variance[m] > least && z > kLeastZ) || log_lumpy_tail(z, 0) > log_p) continue;
    Lumps lumps;
    for (std::size_t s = 0; s < noise.size(); ++s) {
      const Matrix& powers = strata_[s].window_powers;
      Waves::add_lumps(lumps,
                       {powers[0][m], std::copysign(1.0, scores[m]) * powers[1][m], powers[2][m]},
                       noise[s], strata_[s].rows);
    }
    log_p = std::min(log_p, log_lumpy_tail(z, lumps.jump()));
  }
  return std::min(0.0, log_p + std::log(2 * real(scores.size())));
}

// The largest values are measured from the mean of the rest, and those add up to normal noise.
double RowLaw::shuffled(Column column, std::span<const Noise> noise, double squares) const {
  using Moved = Shuffles::Moved;
  std::vector<Moved> moved;
  for (const auto [row, value] : column) {
    if (const std::uint32_t s = stratum_of_[row]; s < noise.size())
      moved.push_back({s, (value - noise[s].mean) * noise[s].scale});
  }
  for (std::uint32_t s = 0; s < noise.size(); ++s) {
    if (const double zeros = strata_[s].rows - noise[s].listed; zeros < kFewRows)
      moved.insert(moved.end(), static_cast<std::size_t>(zeros),
                   {s, -noise[s].mean * noise[s].scale});
  }
  const std::size_t count = std::min(Shuffles::kMostMoved, moved.size());
  std::partial_sort(moved.data(), moved.data() + count, moved.data() + moved.size(),
                    [](Moved a, Moved b) { return std::abs(a.value) > std::abs(b.value); });
  moved.resize(count);

  Matrix covariance(strata_.front().gram.rows(), strata_.front().gram.rows());
  for (std::uint32_t s = 0; s < noise.size(); ++s) {
    double others = strata_[s].rows;
    double total = 0;
    double left = noise[s].second;
    for (const auto [stratum, value] : moved) {
      if (stratum != s) continue;
      others -= 1;
      total -= value;
      left -= square(value);
    }
    const double level = others > 0 ? total / others : 0;
    left -= others * square(level);
    for (Moved& each : moved) each.value -= each.stratum == s ? level : 0;
    if (left > 1e-12 * noise[s].second)
      add_scaled(covariance.values(), left / (strata_[s].rows - 1), strata_[s].gram.values());
  }
  return shuffles_.chance(squares, moved, GramFactor(covariance).lower());
}

Significance RowLaw::judge(const Contrasts& contrasts, Column column, const Design::Sums& sums,
                           std::span<const double> totals) const {
  const std::vector<double> left =
      contrasts.design().squares_left(sums, contrasts.null_fit(totals));
  if (residual_df_ < 2 || sum(left) <= 1e-12 * sum(sums.squares)) return {};
  std::vector<Noise> noise = deviations(column);
  for (std::size_t s = 0; s < noise.size(); ++s) {
    const double within = sums.squares[s] - square(totals[s]) / strata_[s].weight;
    const double kept = within > 1e-12 * sums.squares[s] ? std::min(left[s] / within, 1.0) : 0;
    const double scale = std::sqrt(kept * (rows_ - real(noise.size())) / residual_df_);
    noise[s].scale = scale;
    noise[s].second *= square(scale);
    noise[s].third *= cube(scale);
    noise[s].fourth *= square(square(scale));
  }
  const Waves waves(*this, noise, scores_on(contrasts.emphasised(), totals));
  if (!(waves.mean() > 0)) return {};

  // Moments and shuffles can each be trusted down to some p-value. Below it the answer is the
  // larger of theirs and the far tail's.
  double log_p = waves.log_p(waves.squares());
  double trusted = std::log(0.01);
  if (rows_ <= kFewRows || (waves.lumpy() && log_p < std::log(0.25))) {
    log_p = std::log(shuffled(column, noise, waves.squares()));
    trusted = std::log(10 / real(Shuffles::kCount));
  }
  if (log_p < trusted) log_p = std::min(trusted, std::max(log_p, waves.far_log_p()));

  if (contrasts.windows().cols() > 0 && rows_ > kFewRows) {
    const double local = log_p_of_windows(scores_on(contrasts.windows(), totals), noise);
    log_p = either(log_p, local);
  }
  return {waves.f_ratio(), log_p};
}

}  // namespace midline
