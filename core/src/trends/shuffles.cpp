#include "trends/shuffles.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "data/eigen.hpp"
#include "support/numeric.hpp"
#include "support/random.hpp"

namespace midline {

Shuffles::Shuffles(std::vector<Matrix> decks)
    : decks_(std::move(decks)), normal_(kCount, decks_.front().cols()) {
  for (Matrix& deck : decks_) {
    const std::vector<double> mean = weighted_mean(deck, std::vector<double>(deck.rows(), 1));
    for (std::size_t i = 0; i < deck.rows(); ++i) add_scaled(deck[i], -1, mean);
  }
  Random random(0, 1);
  for (double& value : normal_.values()) value = random.normal();
}

double Shuffles::chance(double squares, std::span<const Moved> moved, const Matrix& noise) const {
  const Matrix spread = transposed(noise);
  const bool noisy = dot(noise.values(), noise.values()) > 0;
  std::vector<std::vector<std::uint32_t>> order(decks_.size());
  std::vector<std::size_t> turn;
  for (const Moved& each : moved) {
    const std::span<const Moved> earlier = moved.first(turn.size());
    turn.push_back(
        static_cast<std::size_t>(std::ranges::count(earlier, each.stratum, &Moved::stratum)));
    order[each.stratum].resize(decks_[each.stratum].rows());
    std::iota(order[each.stratum].begin(), order[each.stratum].end(), 0U);
  }

  Random random(0, 0);
  // Shuffles that tie with the feature count against it, whatever the rounding.
  const double mark = squares * (1 - 1e-9);
  std::vector<double> scores(normal_.cols());
  std::size_t drawn = 0;
  std::size_t as_large = 0;
  // A large p-value needs fewer digits than one near the usual thresholds.
  for (; drawn < kCount && as_large < (8 * as_large > drawn ? 50U : 150U); ++drawn) {
    std::ranges::fill(scores, 0.0);
    for (std::size_t k = 0; noisy && k < scores.size(); ++k)
      add_scaled(scores, normal_[drawn][k], spread[k]);
    for (std::size_t j = 0; j < moved.size(); ++j) {
      std::vector<std::uint32_t>& deck = order[moved[j].stratum];
      std::swap(deck[turn[j]], deck[turn[j] + random.below(deck.size() - turn[j])]);
      add_scaled(scores, moved[j].value, decks_[moved[j].stratum][deck[turn[j]]]);
    }
    as_large += dot(scores, scores) >= mark ? 1 : 0;
  }
  return real(as_large) / real(drawn);
}

}  // namespace midline
