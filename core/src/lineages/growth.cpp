#include "lineages/growth.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lineages/outline.hpp"
#include "model/ends.hpp"
#include "solve/smoother.hpp"

namespace midline {
namespace {

std::size_t longest_of(const Bundle& bundle) {
  std::vector<double> lengths;
  for (std::size_t a = 0; a < bundle.size(); ++a) lengths.push_back(bundle[a].length());
  return index_of_max(lengths);
}

}  // namespace

Growth::Growth(const Terrain& terrain, double df, const Workers& workers)
    : terrain_(&terrain),
      pin_(root_pin(terrain)),
      bundle_(through_centres(terrain)),
      allotment_(allot(terrain, bundle_, workers)) {
  const std::size_t longest = longest_of(bundle_);
  bandwidth_ =
      std::max(landmarks().end(longest) - landmarks().start(longest), bundle_[longest].length()) /
      (kBandwidthsPerDf * (df - 1));
}

Growth::Growth(const Growth& from, const Terrain& terrain, const Components& space,
               const Workers& workers)
    : terrain_(&terrain), bandwidth_(from.bandwidth_), bundle_(from.bundle_.lifted(space)) {
  const Point root = terrain.centres[terrain.routes[0][0]];
  if (!from.pin_.empty()) pin_.assign(root.begin(), root.end());
  allotment_ = allot(terrain, bundle_, workers);
}

void Growth::step(int count, const Workers& workers) {
  std::vector<Sums> all(bundle_.size());
  for (int round = 0; round < count; ++round) {
    lay_again(workers);
    workers.run(all.size(), [&](std::size_t lineage) { all[lineage] = sums(lineage); });
    bundle_.smooth(all, bandwidths(), pin_);
    allotment_ = allot(*terrain_, bundle_, workers);
  }
}

// Degrees of freedom beyond the first are about inversely proportional to the bandwidth.
void Growth::meet_df(double df) {
  const std::size_t longest = longest_of(bundle_);
  const Sums rows = sums(longest);
  const double length = bundle_[longest].length();
  for (int round = 0; round < 20; ++round) {
    const double now = bundle_.smoother(longest, rows, bandwidths()).leverage().trace(rows.powers);
    bandwidth_ = std::clamp(bandwidth_ * (now - 1) / (df - 1), length / 1000, 10 * length);
  }
}

double Growth::df(std::size_t lineage) const {
  const Sums rows = sums(lineage);
  return bundle_.smoother(lineage, rows, bandwidths()).leverage().trace(rows.powers);
}

Bandwidths Growth::bandwidths() const {
  return {bandwidth_, bundle_.size() == 1 ? bandwidth_ : 0.4 * bandwidth_};
}

Sums Growth::sums(std::size_t lineage) const {
  const Allotment::Share& share = allotment_.lineages[lineage];
  const Path& path = bundle_[lineage].path();
  std::vector<double> weights = terrain_->lineages[lineage].weights;
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] *= share.memberships[i];
  Matrix residuals = share.placed.residuals;
  Sums result(path);
  result.add(path, EndRule(path, Tube::boundless().gap), share.placed.feet, residuals.values(),
             weights, share.cutoffs);
  return result;
}

void Growth::lay_again(const Workers& workers) {
  const Landmarks marks = landmarks();
  double from = pin_.empty() ? kInfinity : 0;
  for (std::size_t a = 0; a < bundle_.size() && pin_.empty(); ++a)
    from = std::min(from, marks.start(a));
  std::vector<Bundle::Stretch> stretches;
  double longest = 0;
  for (std::size_t a = 0; a < bundle_.size(); ++a) {
    const double to = std::max(marks.end(a), from + 0.2 * bundle_[a].length());
    stretches.push_back({bundle_[a].path(), from, to});
    longest = std::max(longest, to - from);
  }
  const double finest = std::min(bandwidths().at_forks, longest / 10);
  bundle_ = Bundle(stretches, marks.forks(from, finest, !pin_.empty()),
                   std::clamp(finest, longest / 400, longest / 32));
  allotment_ = allot(*terrain_, bundle_, workers);
}

}  // namespace midline
