#include "search/tree_refit.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "model/curve_geometry.hpp"
#include "search/tree_curves.hpp"
#include "search/tree_descent.hpp"
#include "search/tree_rows.hpp"
#include "search/tree_starts.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

constexpr int kSteps = 2;
/// Even straight lineages leave it open whether the truth bends a little.
constexpr double kLeastDf = 3;
/// A start has this many vertices for each piece of the curve that it follows.
constexpr double kVerticesPerPiece = 2;

bool passes(const std::vector<std::size_t>& path, std::size_t cluster) {
  return std::ranges::find(path, cluster) != path.end();
}

Tree blank_tree(const Tree& fitted, const Routes& paths) {
  const TreeData& known = fitted.data();
  TreeData data{paths, std::vector(paths.size(), known.curves[0]), {}, known.blur, known.islands};
  std::set<std::size_t> clusters;
  for (const auto& path : known.paths) clusters.insert(path.begin(), path.end());
  std::set<std::size_t> reached;
  for (const auto& path : paths) {
    for (std::size_t stage = 0; stage < path.size(); ++stage) {
      require(clusters.contains(path[stage]), "a plausible tree must join the fitted clusters.");
      if (stage > 0 && reached.insert(path[stage]).second)
        data.edges.push_back({path[stage - 1], path[stage], kNaN});
    }
  }
  return Tree(std::move(data));
}

std::optional<Outline> outline_of(const Stretches& fitted, const Routes& routes,
                                  const Stages& stages, const Pins& pins) {
  Outline outline = empty_outline(stages.groups.size(), stages.routes, !pins.start.empty());
  for (const auto& route : routes) {
    std::vector<Matrix> vertices;
    for (std::size_t stage = 0; stage < route.size(); ++stage)
      vertices.push_back(fitted.vertices(route, stage));
    if (outline.apart) assign(vertices[0][0], pins.start);
    if (!add_lineage(outline, vertices)) return std::nullopt;
  }
  return outline;
}

}  // namespace

std::size_t counterpart(const Tree& tree, const std::vector<std::size_t>& path,
                        std::size_t cluster) {
  const std::set<std::size_t> wanted(path.begin(), path.end());
  std::vector<double> claims;
  for (const auto& own : tree.data().paths) {
    double claim = passes(own, cluster) ? real(path.size()) : 0;
    for (const std::size_t k : own) claim += real(wanted.count(k));
    claims.push_back(claim);
  }
  return index_of_max(claims);
}

Stretches::Stretches(Tree tree, std::span<const Group> groups) : tree_(std::move(tree)) {
  for (std::size_t a = 0; a < tree_.size(); ++a) {
    const SegmentIndex& index = tree_.data().curves[a].geometry().index;
    std::vector<double>& middles = middles_.emplace_back();
    for (const std::size_t k : tree_.data().paths[a]) {
      std::vector<double> positions = place_rows(groups[k].points, index).positions;
      middles.push_back(std::max(middles.empty() ? 0 : middles.back(), quantile(positions, 0.5)));
    }
  }
}

Matrix Stretches::vertices(const std::vector<std::size_t>& path, std::size_t stage) const {
  const std::size_t lineage = counterpart(tree_, path, path[stage]);
  const std::vector<std::size_t>& own = tree_.data().paths[lineage];
  const std::vector<double>& middles = middles_[lineage];
  const Path& curve = tree_.data().curves[lineage].geometry().index.path();
  const auto at = static_cast<std::size_t>(std::ranges::find(own, path[stage]) - own.begin());
  const bool first = at == 0;
  const bool last = at + 1 == own.size();

  double from = middles[at];
  if (stage == 0 || (!first && own[at - 1] == path[stage - 1]))
    from = first ? 0 : (middles[at - 1] + middles[at]) / 2;
  double to = middles[at];
  if (stage + 1 == path.size() || (!last && own[at + 1] == path[stage + 1]))
    to = last ? curve.length() : (middles[at] + middles[at + 1]) / 2;

  const double steps =
      std::ceil(kVerticesPerPiece * real(curve.pieces()) * (to - from) / curve.length());
  Matrix points;
  points.append(curve.extended_point(from));
  for (std::size_t k = 1; real(k) <= steps; ++k)
    points.append(curve.extended_point(from + (to - from) * real(k) / steps));
  return points;
}

std::optional<Regrown> regrow(const Stretches& fitted, const Routes& paths,
                              std::span<const double> df, double spread,
                              std::span<const Group> groups) {
  Regrown result{blank_tree(fitted.tree(), paths), spread};
  std::map<std::size_t, std::vector<std::size_t>> by_root;
  for (std::size_t a = 0; a < paths.size(); ++a) by_root[paths[a][0]].push_back(a);
  for (const auto& [root, lineages] : by_root) {
    Routes routes;
    for (const std::size_t a : lineages) routes.push_back(paths[a]);
    double most_df = kLeastDf;
    for (std::size_t a = 0; a < df.size(); ++a) {
      if (fitted.tree().data().paths[a][0] == root) most_df = std::max(most_df, df[a]);
    }
    const Stages stages(groups, routes);
    const TreeRows rows(stages, spread, Loss::kRobust, {});
    const std::optional<Outline> outline = outline_of(fitted, routes, stages, rows.pins);
    if (!outline) return std::nullopt;
    Estimate tree = grown(*outline, most_df, rows.setting);
    result.parts.push_back({lineages, std::move(routes), std::move(tree.shape), tree.smoothness});
  }
  return result;
}

Tree refitted(const Regrown& start, std::span<const Group> groups) {
  TreeData data = start.blank.data();
  const Frame frame = data.curves[0].geometry().frame;
  for (const Regrown::Part& part : start.parts) {
    const Stages stages(groups, part.routes);
    const TreeRows own(stages, start.spread, Loss::kRobust, {});
    const TreeRows all(stages, 1, Loss::kRobust, {});
    const Estimate tree = stepped({part.shape, part.smoothness, own.setting}, own.setting, kSteps);
    const double penalty = tree.penalty();
    const std::vector<Curve> curves = lineage_curves(
        at_full_reach(tree.shape, penalty, all.setting), penalty, all.setting, frame);
    for (std::size_t k = 0; k < curves.size(); ++k) data.curves[part.lineages[k]] = curves[k];
  }
  return Tree(std::move(data));
}

}  // namespace midline
