#include "trends/shuffles.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline {
namespace {

constexpr std::size_t kMostMoved = 32;
constexpr std::size_t kEnough = 250;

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
  noise_ = Matrix(kCount, contrasts_.count());
  for (double& value : noise_.values()) value = random.normal();
}

Shuffles::Tally Shuffles::tally(const Values& values, double share) const {
  std::call_once(drawn_, [this] { draw(); });
  const auto [moved, noise] = split(values);
  // Shuffles that tie with the feature count against it, whatever the rounding.
  const double mark = share * (1 - 1e-9);
  std::vector<double> scores(contrasts_.count());
  Tally tally;
  for (; tally.drawn < kCount && tally.as_large < kEnough; ++tally.drawn) {
    for (std::size_t k = 0; k < scores.size(); ++k) scores[k] = noise * noise_[tally.drawn][k];
    for (std::size_t j = 0; j < moved.size(); ++j) {
      const auto [bin, weight] = rows_[tally.drawn * kMostMoved + j];
      add_scaled(scores, weight * moved[j], contrasts_.waves[bin]);
    }
    tally.as_large += dot(scores, scores) >= mark ? 1 : 0;
  }
  return tally;
}

}  // namespace midline
