#include "lineages/allotment.hpp"

#include <algorithm>
#include <cmath>

#include "model/membership.hpp"

namespace midline {
namespace {

/// The nearest of the lineages that a row may belong to.
struct Nearest {
  double squared_distance = kInfinity;
  double cutoff = 0;
};

Tube own_tube(const Path& path, const Candidates& rows, const Placement& placed,
              const std::vector<Nearest>& nearest) {
  Placement own;
  for (const std::size_t i : placed.order) {
    const bool in_leaf = i >= rows.begin[rows.begin.size() - 2];
    if (!in_leaf && placed.feet[i].squared_distance > nearest[rows.row[i]].squared_distance)
      continue;
    own.order.push_back(own.feet.size());
    own.feet.push_back(placed.feet[i]);
    own.positions.push_back(placed.positions[i]);
  }
  return measure_tube(path, own);
}

/// A whole cluster is never an outlier, however small it is or far the curve has left it.
void hold_clusters(const Candidates& rows, Allotment::Share& share) {
  std::vector<double> squared;
  for (std::size_t k = 0; k + 1 < rows.begin.size(); ++k) {
    squared.clear();
    for (std::size_t i = rows.begin[k]; i < rows.begin[k + 1]; ++i)
      squared.push_back(share.placed.feet[i].squared_distance);
    const double least = 2 * std::sqrt(quantile(squared, 0.5));
    for (std::size_t i = rows.begin[k]; i < rows.begin[k + 1]; ++i)
      share.cutoffs[i] = std::max(share.cutoffs[i], least);
  }
}

/// Measured towards where another lineage is at the same position, since noise in the other
/// directions confuses no two lineages.
double measure_blur(const Bundle& bundle, const Terrain& terrain, const Allotment& allotment,
                    const std::vector<Nearest>& nearest) {
  constexpr std::size_t kEnoughRows = 400;
  std::vector<double> shares;
  std::vector<double> tangent(terrain.centres.cols());
  std::vector<double> across(tangent.size());
  for (std::size_t a = 0; a < bundle.size() && bundle.size() > 1; ++a) {
    const Placement& placed = allotment.lineages[a].placed;
    for (std::size_t i = 0; i < placed.feet.size(); i += 1 + placed.feet.size() / kEnoughRows) {
      const Nearest& best = nearest[terrain.lineages[a].row[i]];
      if (placed.feet[i].squared_distance > best.squared_distance) continue;
      const Path& other = bundle[(a + 1 + i % (bundle.size() - 1)) % bundle.size()].path();
      bundle[a].path().point(placed.feet[i].place, across);
      add_scaled(across, -1, other.extended_point(placed.positions[i]));
      bundle[a].path().tangent(placed.feet[i].place, tangent);
      add_scaled(across, -dot(across, tangent), tangent);
      if (normalise(across) > 0.5 * best.cutoff)
        shares.push_back(std::abs(dot(across, placed.residuals[i])) / best.cutoff);
    }
  }
  constexpr double kMedianDeviation = 0.6745;
  constexpr double kInTwoColumns = 1 / 4.5;
  if (shares.size() < 10) return kInTwoColumns;
  return std::clamp(quantile(shares, 0.5) / kMedianDeviation, 0.02, 0.5);
}

}  // namespace

Allotment allot(const Terrain& terrain, const Bundle& bundle, const Workers& workers) {
  Allotment result{std::vector<Allotment::Share>(bundle.size())};
  std::vector<Nearest> nearest(terrain.rows);
  const auto each_row = [&](const auto& visit) {
    for (std::size_t a = 0; a < bundle.size(); ++a) {
      Allotment::Share& share = result.lineages[a];
      for (std::size_t i = 0; i < share.placed.feet.size(); ++i)
        visit(share, i, share.placed.feet[i].squared_distance, nearest[terrain.lineages[a].row[i]]);
    }
  };

  workers.run(bundle.size(), [&](std::size_t a) {
    result.lineages[a].placed = place_rows(terrain.lineages[a].points, bundle[a].index);
  });
  each_row([](Allotment::Share&, std::size_t, double squared, Nearest& best) {
    best.squared_distance = std::min(best.squared_distance, squared);
  });
  workers.run(bundle.size(), [&](std::size_t a) {
    Allotment::Share& share = result.lineages[a];
    share.tube = own_tube(bundle[a].path(), terrain.lineages[a], share.placed, nearest);
    share.cutoffs = share.tube.at(bundle[a].path(), share.placed);
  });
  each_row([](Allotment::Share& share, std::size_t i, double squared, Nearest& best) {
    if (squared == best.squared_distance) best.cutoff = std::max(best.cutoff, share.cutoffs[i]);
  });
  result.blur = measure_blur(bundle, terrain, result, nearest);
  // Rows are shared more freely than in the end. Each would otherwise pull its nearer curve towards
  // it, and split a thick stem in two.
  each_row([&](Allotment::Share& share, std::size_t, double squared, Nearest& best) {
    share.memberships.push_back(
        membership(squared - best.squared_distance, 3 * result.blur * best.cutoff));
  });
  for (std::size_t a = 0; a < bundle.size(); ++a)
    hold_clusters(terrain.lineages[a], result.lineages[a]);
  return result;
}

}  // namespace midline
