#include "solve/smoothness.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace midline {
namespace {

constexpr std::size_t kFewestSpans = 16;

double bandwidths(double df, bool closed) { return kBandwidthsPerDf * (closed ? df : df - 1); }

/// What a smoother needs to know of one lineage of a tree, were it alone.
struct Lineage {
  Spline basis;
  double length;
  std::vector<double> powers;
};

std::vector<Lineage> lineages_of(const Shape& tree, const Sums& sums) {
  std::vector<Lineage> result;
  for (const Run& run : tree.spline.skeleton->lineages) {
    Lineage lineage{{Matrix(run.size() + 3, 0)},
                    tree.length() * real(run.size()) / real(tree.spline.spans()),
                    {}};
    for (const std::size_t span : run) {
      const auto own = std::span(sums.powers).subspan(8 * span, 8);
      lineage.powers.insert(lineage.powers.end(), own.begin(), own.end());
    }
    result.push_back(std::move(lineage));
  }
  return result;
}

}  // namespace

std::size_t Smoothness::spans(const Path& path, double weight, std::size_t rows) const {
  double count = bandwidths(value, path.closed());
  if (form == Form::kPenalty) count = std::pow(weight * cube(path.length()) / value, 0.25);
  // Under a bandwidth of several lengths, no bend could be told from rounding.
  const bool straight = form == Form::kDf ? value <= 2 : count < 0.2;
  if (straight && !path.closed() && path.skeleton() == nullptr) return 1;
  return std::max(kFewestSpans, cell(count + 1, std::min(most_spans, 4 * rows)));
}

double Smoothness::penalty(const Shape& shape, const Sums& sums) const {
  if (form == Form::kPenalty) return value;
  if (shape.straight()) return kInfinity;
  if (form == Form::kDf && shape.spline.skeleton) {
    double most = 0;
    for (const Lineage& lineage : lineages_of(shape, sums))
      most = std::max(most,
                      Smoother::penalty_for(value, lineage.basis, lineage.length, lineage.powers));
    return most;
  }
  if (form == Form::kDf)
    return Smoother::penalty_for(value, shape.spline, shape.length(), sums.powers);
  return sums.weight * cube(shape.length()) /
         square(square(bandwidths(value, shape.spline.closed)));
}

std::vector<double> lineage_df(const Shape& tree, const Sums& sums, double penalty) {
  std::vector<double> df;
  for (const auto& [basis, length, powers] : lineages_of(tree, sums))
    df.push_back(std::max(2.0, Smoother(basis, length, powers, penalty).leverage().trace(powers)));
  return df;
}

// A circle of radius R under bandwidth b settles at R (1 + (b / R)^4 / 2).
double least_loop_df(double length, double swelling) {
  const double radius = length / (2 * std::numbers::pi);
  const double allowed = std::clamp(swelling / radius, 0.002, 0.05);
  return 2 * std::numbers::pi / kBandwidthsPerDf / std::pow(2 * allowed, 0.25);
}

}  // namespace midline
