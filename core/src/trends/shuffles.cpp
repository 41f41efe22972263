#include "trends/shuffles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

constexpr std::size_t kMostMoved = 32;
/// Scores are summed this many at a time, so that they stay in registers.
constexpr std::size_t kBlock = 12;

/// A large p-value needs fewer digits than one near the usual thresholds.
bool is_settled(Shuffles::Tally tally) {
  return tally.as_large >= (5 * tally.as_large > tally.drawn ? 60 : 250);
}

/// The largest values, measured from the mean of the rest. The rest add up to normal noise.
struct Split {
  std::vector<double> moved;
  double noise = 0;
};

Split split(const Values& values) {
  std::vector<double> moved = values.listed;
  moved.insert(moved.end(), std::min(values.zeros, kMostMoved), values.zero);
  const std::size_t count = std::min(kMostMoved, moved.size());
  std::partial_sort(moved.data(), moved.data() + count, moved.data() + moved.size(),
                    [](double a, double b) { return std::abs(a) > std::abs(b); });
  moved.resize(count);

  const double others = real(values.size() - count);
  const double level = others > 0 ? -sum(moved) / others : values.zero;
  const double squares = 1 - dot(moved, moved) - others * square(level);
  for (double& value : moved) value -= level;
  std::erase_if(moved, [](double value) { return std::abs(value) < 1e-13; });
  return {std::move(moved), squares > 1e-12 ? std::sqrt(squares / real(values.size() - 1)) : 0};
}

}  // namespace

void Shuffles::draw() const {
  Random random(0, 0);
  std::vector<Contrasts::Row> deck = contrasts_.tested;
  rows_.resize(kCount * kMostMoved);
  for (std::size_t shuffle = 0; shuffle < kCount; ++shuffle) {
    for (std::size_t j = 0; j < std::min(kMostMoved, deck.size()); ++j) {
      std::swap(deck[j], deck[j + random.below(deck.size() - j)]);
      rows_[shuffle * kMostMoved + j] = deck[j];
    }
  }
  const std::size_t count = contrasts_.count();
  const std::size_t padded = (count + kBlock - 1) / kBlock * kBlock;
  waves_ = Matrix(contrasts_.waves.rows(), padded);
  for (std::size_t bin = 0; bin < waves_.rows(); ++bin) assign(waves_[bin], contrasts_.waves[bin]);
  noise_ = Matrix(kCount, padded);
  for (std::size_t shuffle = 0; shuffle < kCount; ++shuffle) {
    for (double& value : noise_[shuffle].first(count)) value = random.normal();
  }
}

double Shuffles::share_in(std::size_t shuffle, std::span<const double> moved, double noise) const {
  const Contrasts::Row* const rows = &rows_[shuffle * kMostMoved];
  double share = 0;
  for (std::size_t first = 0; first < waves_.cols(); first += kBlock) {
    std::array<double, kBlock> scores{};
    for (std::size_t j = 0; j < moved.size(); ++j) {
      const double factor = rows[j].weight * moved[j];
      const double* const wave = &waves_[rows[j].bin][first];
      for (std::size_t k = 0; k < kBlock; ++k) scores[k] += factor * wave[k];
    }
    for (std::size_t k = 0; k < kBlock; ++k)
      share += square(scores[k] + noise * noise_[shuffle][first + k]);
  }
  return share;
}

Shuffles::Tally Shuffles::tally(const Values& values, double share) const {
  std::call_once(drawn_, [this] { draw(); });
  const auto [moved, noise] = split(values);
  // Shuffles that tie with the feature count against it, whatever the rounding.
  const double mark = share * (1 - 1e-9);
  Tally tally;
  while (tally.drawn < kCount && !is_settled(tally))
    tally.as_large += share_in(tally.drawn++, moved, noise) >= mark ? 1 : 0;
  return tally;
}

}  // namespace midline
