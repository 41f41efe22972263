#include "lineages/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace midline {

// Measured outwards, and leaving out strays.
double Landmarks::extent(std::size_t lineage, bool leaf) const {
  const Candidates& rows = terrain.lineages[lineage];
  const Allotment::Share& share = allotment.lineages[lineage];
  const Path& path = bundle[lineage].path();
  const std::size_t stage = leaf ? rows.begin.size() - 2 : 0;
  std::vector<double> tangent(path.dimensions());
  std::vector<double> positions;
  for (std::size_t i = rows.begin[stage]; i < rows.begin[stage + 1]; ++i) {
    const Foot& foot = share.placed.feet[i];
    path.tangent(foot.place, tangent);
    const double past = dot(share.placed.residuals[i], tangent);
    if (foot.squared_distance - square(past) <= square(share.cutoffs[i]))
      positions.push_back((leaf ? 1 : -1) * (share.placed.positions[i] + past));
  }
  double outermost = quantile(positions, 0.5);
  const double fence = outermost + 3 * (quantile(positions, 0.85) - outermost);
  for (const double position : positions) {
    if (position <= fence) outermost = std::max(outermost, position);
  }
  return outermost;
}

double Landmarks::position_of(std::size_t lineage, std::size_t stage, double share) const {
  const Candidates& rows = terrain.lineages[lineage];
  const double* positions = allotment.lineages[lineage].placed.positions.data();
  std::vector<double> own(positions + rows.begin[stage], positions + rows.begin[stage + 1]);
  return quantile(own, share);
}

// A little before the curves are first farther apart than the rows' scatter could hide. Rows that
// want an earlier fork open the curves quickly, which moves it back. Otherwise it moves on, as far
// as the end of the last cluster that they share.
double Landmarks::fork(std::size_t a, std::size_t b, double lead) const {
  const std::size_t stage = terrain.parting(a, b);
  const Path& one = bundle[a].path();
  const Path& other = bundle[b].path();
  const double earliest = stage == 0 ? 0 : position_of(a, stage - 1, 0.5);
  const double latest = std::min({position_of(a, stage + 1, 0.5), position_of(b, stage + 1, 0.5),
                                  position_of(a, stage, 0.95) + lead});
  const double stride = one.length() / real(4 * one.pieces());
  double position = earliest;
  while (position < latest) {
    const double scatter =
        allotment.blur * interpolate(allotment.lineages[a].tube.cutoff, position / one.length());
    if (squared_distance(one.extended_point(position), other.extended_point(position)) >
        square(std::max(scatter, 0.15 * lead)))
      break;
    position += stride;
  }
  return std::max(earliest, std::min(position, latest) - lead);
}

// The lineages that meet in a cluster all part at one place, which is past every earlier fork.
Matrix Landmarks::forks(double origin, double lead, bool opposite) const {
  const std::size_t count = bundle.size();
  const auto cluster = [&](std::size_t a, std::size_t b) {
    return terrain.routes[a][terrain.parting(a, b)];
  };
  std::map<std::size_t, double> at_cluster;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      double& position = at_cluster.try_emplace(cluster(a, b), kInfinity).first->second;
      position = std::min(position, std::max(0.0, fork(a, b, lead) - origin));
    }
  }
  if (opposite) at_cluster[terrain.routes[0][0]] = Bundle::kApart;

  Matrix result(count, count);
  for (std::size_t a = 0; a < count; ++a) {
    double passed = Bundle::kApart;
    for (const std::size_t k : terrain.routes[a]) {
      if (at_cluster.contains(k)) passed = at_cluster[k] = std::max(passed, at_cluster[k]);
    }
    for (std::size_t b = 0; b < count; ++b) {
      if (b != a) result[a][b] = at_cluster[cluster(a, b)];
    }
  }
  return result;
}

}  // namespace midline
