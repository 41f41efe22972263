#include "search/tree_curves.hpp"

#include <algorithm>
#include <utility>

#include "solve/landmarks.hpp"

namespace midline {
namespace {

/// The tube about a lineage, from the rows that lie on its spans and all those of its leaf.
Tube own_tube(const Estimate& tree, std::size_t lineage, const Path& path, const Setting& setting) {
  const Skeleton& skeleton = *tree.path().skeleton();
  std::vector<bool> own(tree.path().pieces());
  for (const std::size_t span : skeleton.lineages[lineage]) own[span] = true;
  const std::size_t leaf = skeleton.routes[lineage].back();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < setting.points.rows(); ++i) {
    if (own[tree.placed.feet[i].place.piece] ||
        (i >= setting.groups[leaf] && i < setting.groups[leaf + 1]))
      rows.push_back(i);
  }
  return measure_tube(path, place_rows(select_rows(setting.points, rows), SegmentIndex(path)));
}

/// A lineage as a curve of its own, which stops at `end`.
Curve finished(const Estimate& tree, std::size_t lineage, double end, const Setting& setting,
               const Frame& frame) {
  const Path path = tree.path().along(tree.path().skeleton()->lineages[lineage]);
  const Place last = path.place(std::max(end, 0.2 * path.length()));
  Matrix points;
  for (std::size_t piece = 0; piece < last.piece; ++piece) path.append_bezier(piece, -1, 1, points);
  if (last.tau > -0.999) path.append_bezier(last.piece, -1, last.tau, points);
  Tube tube = own_tube(tree, lineage, Path::from_bezier(points, 3, false), setting);
  return Curve({3, false, std::move(points), frame.centre, frame.scale, std::move(tube.cutoff)});
}

}  // namespace

std::vector<Curve> lineage_curves(const Estimate& tree, double penalty, const Setting& setting,
                                  const Frame& frame) {
  const std::vector<double> ends = landmarks(tree, setting, tree.bandwidth(penalty)).ends;
  return setting.workers.map(
      ends.size(), [&](std::size_t a) { return finished(tree, a, ends[a], setting, frame); });
}

}  // namespace midline
