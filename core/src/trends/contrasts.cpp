#include "trends/contrasts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "data/eigen.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

constexpr double kBins = 256;
constexpr std::size_t kMostContrasts = 30;

/// The sums of each bin's weights, and of their squares.
struct Bins {
  std::vector<double> weight;
  std::vector<double> mass;
};

/// Bins of about equal mass. Tied rows stay together, and a large tie has a bin to itself.
Bins assign_bins(const PlacedRows& rows, Contrasts& contrasts) {
  // A shuffle moves a light row's value into a heavy row's place, so every tested row adds to the
  // noise in full. Leaving out the lightest lets a weight near 0 act as 0 does.
  const double lightest = rows.least_telling_weight();
  const auto mass_of = [&](std::size_t first, std::size_t last) {
    double mass = 0;
    for (std::size_t at = first; at < last; ++at) {
      if (const double weight = rows.weight[rows.order[at]]; weight >= lightest)
        mass += square(weight);
    }
    return mass;
  };
  const double full = mass_of(0, rows.size()) / kBins;

  Bins bins;
  contrasts.rows.resize(rows.size());
  for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
    last = rows.end_of_tie(first);
    const double mass = mass_of(first, last);
    if (mass == 0) continue;
    if (bins.mass.empty() || bins.mass.back() >= full || mass >= full) {
      bins.weight.push_back(0);
      bins.mass.push_back(0);
    }
    bins.mass.back() += mass;
    for (std::size_t at = first; at < last; ++at) {
      const double weight = rows.weight[rows.order[at]];
      if (weight < lightest) continue;
      bins.weight.back() += weight;
      contrasts.rows[rows.order[at]] = {static_cast<std::uint32_t>(bins.mass.size() - 1), weight};
      contrasts.tested.push_back(contrasts.rows[rows.order[at]]);
    }
  }
  return bins;
}

/// The middle of each bin, from 0 to 1. No wave can vary within a tie, so it gets little room.
std::vector<double> ranks_of(const Bins& bins, std::size_t count) {
  const double widest = sum(bins.mass) / real(2 * count);
  std::vector<double> ranks;
  double passed = 0;
  for (const double mass : bins.mass) {
    ranks.push_back(passed + std::min(mass, widest) / 2);
    passed += std::min(mass, widest);
  }
  scale_by(ranks, 1 / passed);
  return ranks;
}

/// Cosines, or on a loop sines and cosines, made orthonormal by Gram and Schmidt's method.
Matrix orthonormal_waves(const Bins& bins, std::size_t count, bool periodic) {
  const auto inner = [&](Point a, Point b) {
    double total = 0;
    for (std::size_t bin = 0; bin < a.size(); ++bin) total += bins.mass[bin] * a[bin] * b[bin];
    return total;
  };
  const std::vector<double> ranks = ranks_of(bins, count);
  Matrix waves(0, ranks.size());
  std::vector<double> wave(ranks.size());
  // A wave that these bins cannot tell from the slower ones is passed over, hence the spares.
  for (std::size_t k = 0; k < count + 2 && waves.rows() < count; ++k) {
    const std::size_t half_turns = periodic ? 2 * (k / 2 + 1) : k + 1;
    const double phase = periodic && k % 2 == 1 ? 0.5 : 0;
    for (std::size_t bin = 0; bin < ranks.size(); ++bin)
      wave[bin] = std::cos(std::numbers::pi * (real(half_turns) * ranks[bin] - phase));
    const double mean = dot(wave, bins.weight) / sum(bins.weight);
    for (double& value : wave) value -= mean;
    for (std::size_t earlier = 0; earlier < waves.rows(); ++earlier)
      add_scaled(wave, -inner(wave, waves[earlier]), waves[earlier]);
    const double left = inner(wave, wave);
    if (left < 1e-12 * sum(bins.mass)) continue;
    scale_by(wave, 1 / std::sqrt(left));
    waves.append(wave);
  }
  return transposed(waves);
}

std::vector<Contrasts::Group> groups_of(const std::vector<Contrasts::Row>& rows, std::size_t bins) {
  constexpr std::size_t kClasses = 8;
  std::vector<Contrasts::Group> groups(bins * kClasses);
  for (const auto [bin, weight] : rows) {
    Contrasts::Group& group = groups[bin * kClasses + cell(-1.5 * std::log2(weight), kClasses)];
    group = {{bin, group.typical.weight + weight}, group.count + 1};
  }
  std::erase_if(groups, [](const Contrasts::Group& group) { return group.count == 0; });
  for (Contrasts::Group& group : groups) group.typical.weight /= group.count;
  return groups;
}

}  // namespace

Contrasts contrasts_for(const PlacedRows& rows, double df) {
  Contrasts contrasts;
  const Bins bins = assign_bins(rows, contrasts);

  auto count = static_cast<std::size_t>(std::lround(df - 1));
  // In pairs, so that it does not matter where the loop begins.
  if (rows.domain.periodic) count += count % 2;
  count = std::min({count, kMostContrasts, bins.mass.size() - 1, contrasts.tested.size() / 2});
  if (count == 0 || contrasts.tested.size() < 3) return contrasts;

  contrasts.waves = orthonormal_waves(bins, count, rows.domain.periodic);
  contrasts.groups = groups_of(contrasts.tested, bins.mass.size());
  for (const auto [bin, weight] : contrasts.tested) {
    const Point wave = contrasts.waves[bin];
    contrasts.squared_leverage += square(square(weight) * dot(wave, wave));
  }
  return contrasts;
}

}  // namespace midline
