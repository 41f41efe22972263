#include "lineages/growth.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "fitting/ends.hpp"
#include "geometry/projector.hpp"
#include "smoothing/smoother.hpp"

namespace midline {
namespace {

/// The way in which the lineages leave the root together, or empty if they go opposite ways.
std::vector<double> common_heading(const Terrain& terrain) {
  std::map<std::size_t, std::vector<double>> headings;
  std::vector<double> mean(terrain.centres.cols());
  for (const Route& route : terrain.routes) {
    const Point next = terrain.centres[route[1]];
    const auto [entry, fresh] = headings.try_emplace(route[1], next.begin(), next.end());
    if (!fresh) continue;
    add_scaled(entry->second, -1, terrain.centres[route[0]]);
    normalise(entry->second);
    add_scaled(mean, 1, entry->second);
  }
  normalise(mean);
  for (const auto& [cluster, heading] : headings) {
    if (headings.size() > 1 && dot(heading, mean) < 0.4) return {};
  }
  return mean;
}

std::vector<double> root_pin(const Terrain& terrain) {
  const Point root = terrain.centres[terrain.routes[0][0]];
  if (common_heading(terrain).empty()) return {root.begin(), root.end()};
  return {};
}

double knot_step(double longest, double bandwidth) {
  return std::clamp(bandwidth, longest / 3000, longest / 32);
}

Bundle through_centres(const Terrain& terrain) {
  const std::vector<double> heading = common_heading(terrain);
  double lead = kInfinity;
  for (const Route& route : terrain.routes) {
    lead = std::min(
        lead, std::sqrt(squared_distance(terrain.centres[route[0]], terrain.centres[route[1]])));
  }
  std::vector<Path> paths;
  std::vector<std::vector<double>> positions;
  for (const Route& route : terrain.routes) {
    Matrix vertices = select_rows(terrain.centres, Route{route[0]});
    if (!heading.empty()) add_scaled(vertices[0], -0.3 * lead, heading);
    std::vector<double>& along = positions.emplace_back();
    for (const std::size_t cluster : route) {
      const double step = squared_distance(vertices[vertices.rows() - 1], terrain.centres[cluster]);
      along.push_back((along.empty() ? 0 : along.back()) + std::sqrt(step));
      vertices.append(terrain.centres[cluster]);
    }
    paths.push_back(Path::through(vertices, false));
  }

  std::vector<Bundle::Stretch> stretches;
  Matrix forks(paths.size(), paths.size());
  double step = kInfinity;
  double longest = 0;
  for (std::size_t a = 0; a < paths.size(); ++a) {
    stretches.push_back({paths[a], 0, paths[a].length()});
    longest = std::max(longest, paths[a].length());
    step = std::min(step, paths[a].length() / real(4 * terrain.routes[a].size()));
    for (std::size_t b = 0; b < paths.size(); ++b) {
      const std::size_t stage = terrain.parting(a, b);
      forks[a][b] = stage == 0 && heading.empty() ? -1 : positions[a][stage];
    }
  }
  return {stretches, forks, knot_step(longest, std::max(step, longest / 400))};
}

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
  bandwidth_ = (end(longest) - extent(longest, false)) / (kBandwidthsPerDf * (df - 1));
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
    bundle_.smooth(all, bandwidth_, pin_);
    allotment_ = allot(*terrain_, bundle_, workers);
  }
}

void Growth::meet_df(double df) {
  const std::size_t longest = longest_of(bundle_);
  const Shape& shape = bundle_[longest];
  const Sums rows = sums(longest);
  const double penalty = Smoother::penalty_for(df, shape.spline, shape.length(), rows.powers);
  bandwidth_ = std::pow(penalty * shape.length() / rows.weight, 0.25);
}

double Growth::df(std::size_t lineage) const {
  const Sums rows = sums(lineage);
  return bundle_.smoother(lineage, rows, bandwidth_).leverage().trace(rows.powers);
}

double Growth::end(std::size_t lineage) const { return extent(lineage, true); }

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

// The outermost row of the leaf or the root, leaving out strays. It may lie beyond the curve's end.
double Growth::extent(std::size_t lineage, bool leaf) const {
  const Candidates& rows = terrain_->lineages[lineage];
  const Placement& placed = allotment_.lineages[lineage].placed;
  const Path& path = bundle_[lineage].path();
  const std::size_t stage = leaf ? rows.begin.size() - 2 : 0;
  const double outwards = leaf ? 1 : -1;
  std::vector<double> tangent(path.dimensions());
  std::vector<double> out;
  for (std::size_t i = rows.begin[stage]; i < rows.begin[stage + 1]; ++i) {
    path.tangent(placed.feet[i].place, tangent);
    out.push_back(outwards * (placed.positions[i] + dot(placed.residuals[i], tangent)));
  }
  const double middle = quantile(out, 0.5);
  const double fence = middle + 3 * (quantile(out, 0.85) - middle);
  double outermost = middle;
  for (const double position : out) {
    if (position <= fence) outermost = std::max(outermost, position);
  }
  return outwards * outermost;
}

double Growth::centre_position(std::size_t lineage, std::size_t stage) const {
  const Candidates& rows = terrain_->lineages[lineage];
  const double* positions = allotment_.lineages[lineage].placed.positions.data();
  std::vector<double> own(positions + rows.begin[stage], positions + rows.begin[stage + 1]);
  return quantile(own, 0.5);
}

// A little before the curves are first farther apart than the rows' scatter could hide. Rows that
// want an earlier fork open the curves quickly, which moves it back; otherwise it moves on.
double Growth::fork(std::size_t a, std::size_t b) const {
  const std::size_t stage = terrain_->parting(a, b);
  const Path& one = bundle_[a].path();
  const Path& other = bundle_[b].path();
  const double earliest = stage == 0 ? 0 : centre_position(a, stage - 1);
  const double latest = std::min(centre_position(a, stage + 1), centre_position(b, stage + 1));
  const double bandwidth = std::min(bandwidth_, one.length() / 4);
  double position = earliest;
  for (const double stride = one.length() / real(4 * one.pieces()); position < latest;
       position += stride) {
    const double scatter =
        allotment_.blur * interpolate(allotment_.lineages[a].tube.cutoff, position / one.length());
    if (squared_distance(one.extended_point(position), other.extended_point(position)) >
        square(std::max(1.0 * scatter, 0.15 * bandwidth)))
      break;
  }
  return std::max(earliest, std::min(position, latest) - 1.5 * bandwidth);
}

void Growth::lay_again(const Workers& workers) {
  const std::size_t count = bundle_.size();
  double from = pin_.empty() ? kInfinity : 0;
  for (std::size_t a = 0; a < count && pin_.empty(); ++a) from = std::min(from, extent(a, false));

  // The lineages that meet in a cluster all part at one place, which is past every earlier fork.
  std::map<std::size_t, double> at_cluster;
  const auto cluster = [&](std::size_t a, std::size_t b) {
    return terrain_->routes[a][terrain_->parting(a, b)];
  };
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      double& position = at_cluster.try_emplace(cluster(a, b), kInfinity).first->second;
      position = std::min(position, std::max(0.0, fork(a, b) - from));
    }
  }
  if (!pin_.empty()) at_cluster[terrain_->routes[0][0]] = -1;
  std::vector<Bundle::Stretch> stretches;
  Matrix forks(count, count);
  double longest = 0;
  for (std::size_t a = 0; a < count; ++a) {
    double passed = -1;
    for (const std::size_t k : terrain_->routes[a]) {
      if (at_cluster.contains(k)) passed = at_cluster[k] = std::max(passed, at_cluster[k]);
    }
    for (std::size_t b = 0; b < count; ++b) forks[a][b] = b == a ? -1 : at_cluster[cluster(a, b)];
    stretches.push_back(
        {bundle_[a].path(), from, std::max(end(a), from + 0.2 * bundle_[a].length())});
    longest = std::max(longest, stretches[a].to - from);
  }
  bundle_ = Bundle(stretches, forks, knot_step(longest, bandwidth_));
  allotment_ = allot(*terrain_, bundle_, workers);
}

}  // namespace midline
