#include "model/blur.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace midline {

double measure_blur(const Path& tree, const Placement& placed, std::span<const double> cutoffs) {
  constexpr std::size_t kEnoughRows = 1000;
  constexpr std::size_t kFewestRows = 10;
  constexpr double kMedianDeviation = 0.6745;
  constexpr double kInTwoColumns = 1 / 4.5;
  const std::vector<Run>& lineages = tree.skeleton()->lineages;
  const std::vector<double> depths = tree.depths();
  const double step = tree.length() / real(tree.pieces());

  std::vector<double> shares;
  std::vector<double> own(tree.dimensions());
  std::vector<double> across(own.size());
  const std::size_t n = lineages.size() > 1 ? placed.feet.size() : 0;
  for (std::size_t i = 0, turn = 0; i < n; i += 1 + n / kEnoughRows, ++turn) {
    const Place place = placed.feet[i].place;
    const Run& other = lineages[turn % lineages.size()];
    tree.point({other[cell(depths[place.piece] / step + 0.5, other.size())], place.tau}, across);
    tree.point(place, own);
    add_scaled(across, -1, own);
    tree.tangent(place, own);
    add_scaled(across, -dot(across, own), own);
    if (normalise(across) > 0.5 * cutoffs[i])
      shares.push_back(std::abs(dot(across, placed.residuals[i])) / cutoffs[i]);
  }
  if (shares.size() < kFewestRows) return kInTwoColumns;
  return std::clamp(quantile(shares, 0.5) / kMedianDeviation, 0.02, 0.5);
}

}  // namespace midline
