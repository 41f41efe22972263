#include <algorithm>
#include <cmath>
#include <utility>

#include "checks/resampling.hpp"
#include "checks/tree_subject.hpp"
#include "midline/tree_checks.hpp"
#include "model/curve_geometry.hpp"
#include "support/require.hpp"

namespace midline {
namespace {

double longest(const Tree& tree) {
  double length = 0;
  for (const Curve& curve : tree.data().curves) length = std::max(length, curve.length());
  return length;
}

/// The tree, with the map from its positions to the fitted ones.
TreeReplicate aligned(Tree tree, const TreeSubject& subject, double length) {
  const std::vector<double> theirs = subject.positions_on(tree);
  std::vector<double> from;
  std::vector<double> to;
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    if (std::abs(theirs[i] - subject.positions[i]) > kJump * length) continue;
    from.push_back(theirs[i]);
    to.push_back(subject.positions[i]);
  }
  const auto [offset, slope] = align(std::move(from), to, 1);
  return {std::move(tree), offset, slope};
}

/// The tree at this quantile of the resamples. The others that are listed stand also for those
/// that were too rare to be.
std::size_t tree_at(const std::vector<PlausibleTree>& trees, double quantile) {
  if (trees.size() == 1 || !(quantile > trees[0].share)) return 0;
  double listed = 0;
  for (const PlausibleTree& tree : std::span(trees).subspan(1)) listed += tree.share;
  double left = listed * (quantile - trees[0].share) / (1 - trees[0].share);
  std::size_t k = 1;
  for (; k + 1 < trees.size() && left > trees[k].share; ++k) left -= trees[k].share;
  return k;
}

std::vector<Group> reweighted(const TreeSubject& subject, Random random) {
  std::vector<Group> groups = subject.groups;
  for (std::size_t k = 0; k < groups.size(); ++k) {
    for (double& weight : groups[k].weights) weight *= random_weight(random, subject.stands_for[k]);
  }
  return groups;
}

/// The rows' positions on the replicate's counterpart of `path`, or without one their means. A row
/// that has left the lineage counts at its distance from the root on those that now hold it.
std::vector<double> positions(const TreeReplicate& replicate, MatrixView rows,
                              const std::vector<std::size_t>& path) {
  Assignment placed = replicate.tree.project(rows, {Missing::kPartial, 1, {}});
  std::vector<double> found = std::move(placed.mean_position);
  const std::size_t lineage = path.empty() ? 0 : counterpart(replicate.tree, path, path.back());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!path.empty() && placed.weights[i][lineage] > 0) found[i] = placed.position[i][lineage];
    found[i] = replicate.offset + replicate.slope * found[i];
  }
  return found;
}

/// For each row, how far each replicate moves it. One that leaves it on an island does not.
Matrix moves_of(const TreeBootstrap& bootstrap, MatrixView rows,
                const std::vector<std::size_t>& path) {
  const std::vector<double> centre = positions(bootstrap.centre, rows, path);
  Matrix moves(rows.rows(), bootstrap.replicates.size());
  for (std::size_t k = 0; k < moves.cols(); ++k) {
    const std::vector<double> move =
        difference(positions(bootstrap.replicates[k], rows, path), centre);
    for (std::size_t i = 0; i < move.size(); ++i) moves[i][k] = std::isnan(move[i]) ? 0 : move[i];
  }
  return moves;
}

}  // namespace

TreeBootstrap bootstrap_tree(MatrixView points, const Lineages& found,
                             const LineageOptions& options, std::size_t replicates,
                             const std::function<void()>& poll) {
  check_replicates(replicates);
  const TreeSubject subject(points, found, options, poll);
  const double length = longest(found.tree);
  const auto replicate = [&](std::size_t k) {
    const Regrown& start =
        subject.starts[tree_at(subject.plausible, (real(k) + 0.5) / real(replicates))];
    const Random random = replicate_stream(options.seed, k);
    return aligned(refitted(start, reweighted(subject, random)), subject, length);
  };
  return {found.tree, aligned(refitted(subject.starts[0], subject.groups), subject, length),
          subject.workers.map(replicates, replicate)};
}

Matrix interval(const TreeBootstrap& bootstrap, MatrixView points, double level,
                std::optional<std::size_t> lineage, const ProjectOptions& options) {
  const Tree& tree = bootstrap.tree;
  check_level(level, bootstrap.replicates.size());
  require(lineage.value_or(0) < tree.size(), "there is no such lineage.");
  check_columns(tree.data().curves[0], points);
  const auto path = lineage ? tree.data().paths[*lineage] : std::vector<std::size_t>{};
  const double length = lineage ? tree.data().curves[*lineage].length() : longest(tree);
  return intervals(points, level, bootstrap.replicates.size(), length, options,
                   [&](MatrixView block, std::size_t /*first*/) {
                     Assignment placed = tree.project(block, {Missing::kPartial, 1, {}});
                     Moves moves{std::move(placed.mean_position), moves_of(bootstrap, block, path)};
                     for (std::size_t i = 0; lineage && i < block.rows(); ++i)
                       moves.own[i] = placed.position[i][*lineage];
                     return moves;
                   });
}

}  // namespace midline
