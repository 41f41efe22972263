#include "checks/tree_subject.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "model/curve_geometry.hpp"
#include "search/tree_search.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

constexpr double kProbeRows = 500;

}  // namespace

TreeSubject::TreeSubject(MatrixView points, const Lineages& found, const LineageOptions& options,
                         const std::function<void()>& poll)
    : workers(options.threads, poll) {
  const TreeData& tree = found.tree.data();
  check_columns(tree.curves[0], points);
  require(found.df.size() == tree.paths.size(), "there must be a df for each lineage.");
  require(options.weights.empty() || options.weights.size() == points.rows(),
          "there must be a weight for each row.");
  const Rows rows{points, options.weights, options.missing};
  check_rows(rows);
  draw(rows, found, options);
  positions = positions_on(found.tree);

  const Stretches fitted(found.tree, groups);
  plausible.push_back({tree.paths, found.plausible.empty() ? kNaN : found.plausible[0].share, 1});
  starts.push_back(nearest_start(fitted, found.df));
  auto others = workers.map(found.plausible.size(), [&](std::size_t k) {
    return k == 0 ? std::nullopt
                  : regrow(fitted, found.plausible[k].paths, found.df, starts[0].spread, groups);
  });
  for (std::size_t k = 0; k < others.size(); ++k) {
    std::optional<Regrown>& start = others[k];
    if (!start) continue;
    plausible.push_back(found.plausible[k]);
    starts.push_back(std::move(*start));
  }
}

void TreeSubject::draw(const Rows& rows, const Lineages& found, const LineageOptions& options) {
  const std::span<const std::int32_t> given =
      found.clusters.empty() ? options.clusters : found.clusters;
  require(given.size() == rows.size(), "the rows must be those that the lineages were fitted to.");
  std::set<std::size_t> joined;
  for (const auto& path : found.tree.data().paths) joined.insert(path.begin(), path.end());
  std::vector<std::int32_t> labels(given.size(), -1);
  std::vector<double> counts(*joined.rbegin() + 1);
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto k = static_cast<std::size_t>(given[i]);
    if (!joined.contains(k) || rows.weight(i) == 0) continue;
    labels[i] = given[i];
    ++counts[k];
  }
  const Frame& frame = found.tree.data().curves[0].geometry().frame;
  groups = thinned(draw_groups(rows, frame, labels, counts.size(), options.seed, workers));

  stands_for.resize(groups.size());
  Matrix few;
  for (const std::size_t k : joined) {
    require(groups[k].size() > 0, "a cluster of the tree has no rows. Fit the lineages again.");
    stands_for[k] = counts[k] / real(groups[k].size());
    const double quota = std::min(real(groups[k].size()), kProbeRows * counts[k] / sum(counts));
    for (std::size_t i = 0; real(i) < quota; ++i) few.append(groups[k].points[i]);
  }
  frame.leave(few.values());
  probe = std::move(few);
}

// Rows on an island count as lying at the root on every tree, so that none is NaN.
std::vector<double> TreeSubject::positions_on(const Tree& tree) const {
  std::vector<double> found = tree.project(probe, {Missing::kError, 1, {}}).mean_position;
  for (double& position : found) position = std::isnan(position) ? 0 : position;
  return found;
}

/// A tree does not record how far its rows were drawn in, so each way that the search has is tried.
Regrown TreeSubject::nearest_start(const Stretches& fitted, std::span<const double> df) const {
  constexpr std::array kSpreads = {1.0, kLooseSpread, kTightSpread};
  std::vector<double> errors(kSpreads.size());
  std::vector<Regrown> tried = workers.map(kSpreads.size(), [&](std::size_t k) {
    std::optional<Regrown> start =
        regrow(fitted, fitted.tree().data().paths, df, kSpreads[k], groups);
    if (!start) throw InputError("the lineages are too short to be fitted again.");
    errors[k] = squared_distance(positions_on(refitted(*start, groups)), positions);
    return std::move(*start);
  });
  return std::move(tried[index_of_min(errors)]);
}

}  // namespace midline
