#include <algorithm>
#include <cmath>
#include <utility>

#include "checks/tree_subject.hpp"
#include "midline/tree_checks.hpp"
#include "model/curve_geometry.hpp"
#include "support/random.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// A row that moves by more than this share of the longest lineage has jumped to another part.
constexpr double kJump = 0.25;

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
  if (from.empty()) return {std::move(tree), 0, 1};
  const double mean = sum(from) / real(from.size());
  for (double& position : from) position -= mean;
  const double slope = dot(from, to) > 0 ? dot(from, to) / dot(from, from) : 1;
  return {std::move(tree), sum(to) / real(to.size()) - slope * mean, slope};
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

/// Exponential weights, as for a curve. A row that stands for many varies as their mean would.
std::vector<Group> reweighted(const TreeSubject& subject, Random random) {
  std::vector<Group> groups = subject.groups;
  for (std::size_t k = 0; k < groups.size(); ++k) {
    for (double& weight : groups[k].weights)
      weight *= 1 + (-std::log(random.uniform()) - 1) / std::sqrt(subject.stands_for[k]);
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

TreeBootstrap bootstrap(MatrixView points, const Lineages& found, const LineageOptions& options,
                        std::size_t replicates, const std::function<void()>& poll) {
  require(replicates >= 2 && replicates <= kMostReplicates,
          "replicates must be between 2 and " + std::to_string(kMostReplicates) + ".");
  const TreeSubject subject(points, found, options, poll);
  const double length = longest(found.tree);
  const auto replicate = [&](std::size_t k) {
    const Regrown& start =
        subject.starts[tree_at(subject.plausible, (real(k) + 0.5) / real(replicates))];
    const Random random(options.seed, (std::uint64_t{1} << 32U) + k);
    return aligned(refitted(start, reweighted(subject, random)), subject, length);
  };
  return {found.tree, aligned(refitted(subject.starts[0], subject.groups), subject, length),
          subject.workers.map(replicates, replicate)};
}

Matrix interval(const TreeBootstrap& bootstrap, MatrixView points, double level,
                std::optional<std::size_t> lineage, const ProjectOptions& options) {
  const Tree& tree = bootstrap.tree;
  require(level > 0 && level < 1,
          "level must be between 0 and 1, such as 0.9, not " + brief(level) + ".");
  require(!bootstrap.replicates.empty(), "the bootstrap has no replicates.");
  require(lineage.value_or(0) < tree.size(), "there is no such lineage.");
  check_columns(tree.data().curves[0], points);
  const Rows rows{points, {}, options.missing};
  check_rows(rows);
  const auto path = lineage ? tree.data().paths[*lineage] : std::vector<std::size_t>{};
  const double length = lineage ? tree.data().curves[*lineage].length() : longest(tree);
  Matrix bounds(points.rows(), 2);

  const Chunks chunks(points.rows(), points.cols() * bootstrap.replicates.size());
  Workers(options.threads, options.poll).run(chunks.count(), [&](std::size_t chunk) {
    Blocks blocks(rows, nullptr, chunks.begin(chunk), chunks.end(chunk));
    while (blocks.next()) {
      const MatrixView block(blocks.values().data(), blocks.count(), points.cols(),
                             static_cast<std::ptrdiff_t>(points.cols()), 1);
      const Assignment placed = tree.project(block, {Missing::kPartial, 1, {}});
      Matrix moves = moves_of(bootstrap, block, path);
      for (std::size_t i = 0; i < blocks.count(); ++i) {
        const double own = lineage ? placed.position[i][*lineage] : placed.mean_position[i];
        const auto out = bounds[blocks.first() + i];
        out[0] = out[1] = own;
        if (std::isnan(own)) continue;
        out[0] = std::min(own, std::max(0.0, own + quantile(moves[i], (1 - level) / 2)));
        out[1] = std::max(own, std::min(length, own + quantile(moves[i], (1 + level) / 2)));
      }
    }
  });
  return bounds;
}

}  // namespace midline
