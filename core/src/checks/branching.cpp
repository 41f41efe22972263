#include "checks/branching.hpp"

#include <algorithm>
#include <cmath>

#include "graph/graph.hpp"
#include "graph/kmeans.hpp"

namespace midline {
namespace {

constexpr std::size_t kEnoughRows = 700;
constexpr double kDoubledBack = 0.02;
constexpr double kLeftOut = 0.03;
/// Thick parabolas have arms of up to 3.3 scatters, and the corpus's time courses up to 4. Its
/// trees have 4.3 to 7.4, and made-up forks more.
constexpr double kArm = 4;
constexpr double kPlainArm = 6;

/// Some of the cloud, without its most isolated rows, and without the components that are only
/// noise.
Sample core_of(const SearchSample& sample) {
  std::vector<double> isolation;
  for (const auto& links : sample.neighbours)
    isolation.push_back(links[std::min<std::size_t>(7, links.size() - 1)].length);
  std::vector<std::size_t> rows = sorted_order(isolation);
  rows.resize(rows.size() - rows.size() / 16);
  std::sort(rows.begin(), rows.end());
  const std::size_t stride = (rows.size() + kEnoughRows - 1) / kEnoughRows;
  std::erase_if(rows, [&](std::size_t i) { return i % stride != 0; });

  const std::vector<double>& variances = sample.space.variances;
  std::size_t columns = std::min<std::size_t>(3, variances.size());
  while (columns < variances.size() && variances[columns] > 2 * variances[variances.size() * 3 / 4])
    ++columns;
  Sample core{Matrix(sample.size(), columns), tempered(sample.reduced.weights),
              sample.reduced.copies, sample.reduced.source};
  for (std::size_t i = 0; i < core.size(); ++i)
    assign(core.points[i], sample.points()[i].first(columns));
  return core.subset(rows);
}

/// The side arm that a spanning tree of cluster centres has beside its longest path.
struct Arm {
  /// How far it reaches from that path, over the scatter of the rows about the whole tree.
  double reach = 0;
  double scatter = 0;
  std::vector<std::size_t> rows;
};

Arm side_arm(const Sample& core, std::size_t count, Random random) {
  const Matrix centres =
      refine_centres(core.points, core.weights, spread_centres(core.points, {}, count, random), 8);
  if (centres.rows() < 4) return {};
  Graph tree(centres.rows());
  connect(tree, centres);
  const std::vector<std::size_t> trunk = longest_path(tree);
  std::vector<double> to_trunk(core.size(), kInfinity);
  std::vector<double> to_tree = to_trunk;
  double trunk_length = 0;
  for (std::size_t a = 0; a < tree.size(); ++a) {
    for (const Link& link : tree[a]) {
      if (link.to < a) continue;
      const bool on_trunk = std::ranges::count(trunk, a) + std::ranges::count(trunk, link.to) == 2;
      trunk_length += on_trunk ? link.length : 0;
      const std::vector<double> step = difference(centres[link.to], centres[a]);
      const double start = dot(centres[a], step);
      const double whole = dot(step, step);
      for (std::size_t i = 0; i < core.size(); ++i) {
        const double along = dot(core.points[i], step) - start;
        const double share = std::clamp(along / whole, 0.0, 1.0);
        const double squared =
            squared_distance(core.points[i], centres[a]) - share * (2 * along - share * whole);
        to_tree[i] = std::min(to_tree[i], std::max(0.0, squared));
        if (on_trunk) to_trunk[i] = std::min(to_trunk[i], squared);
      }
    }
  }
  Arm arm{0, std::sqrt(sum(to_tree) / real(core.size())), {}};
  std::vector<double> excess(core.size());
  for (std::size_t i = 0; i < core.size(); ++i) {
    excess[i] = std::sqrt(std::max(0.0, to_trunk[i] - to_tree[i]));
    if (excess[i] > 2 * arm.scatter) arm.rows.push_back(core.source[i]);
  }
  // The tree also grows twigs inside a round cluster, but they are short beside the whole.
  const double length = quantile(excess, 0.97);
  if (length > 0.1 * trunk_length) arm.reach = length / std::max(arm.scatter, 0.005 * trunk_length);
  return arm;
}

}  // namespace

std::optional<Finding> branching(const Search& found, const Problem& problem) {
  const SearchSample& sample = found.sample;
  const Route& route = found.route();
  if (sample.points().cols() < 2 || sample.size() < 40) return std::nullopt;
  // A thin route can only deal with an arm by doubling back along it, or by leaving it out.
  if (found.decisive && route.crowding.share < kDoubledBack &&
      real(route.estimate.inliers().size()) > (1 - kLeftOut) * real(sample.size()))
    return std::nullopt;
  const Sample core = core_of(sample);
  const Matrix& residuals = route.estimate.placed.residuals;
  double squares = 0;
  for (std::size_t i = 0; i < residuals.rows(); ++i) {
    const Point across = residuals[i].first(core.points.cols());
    squares += dot(across, across) / real(residuals.rows());
  }

  std::vector<Arm> arms(9);
  problem.workers.run(arms.size(), [&](std::size_t k) {
    arms[k] = side_arm(core, std::min(10 + 3 * k, std::max<std::size_t>(7, core.size() / 14)),
                       Random(problem.options.seed, 100 + k));
    // Too few centres cut across the coils of a single curve, and then fit worse than it does.
    if (arms[k].scatter > 1.4 * std::sqrt(squares)) arms[k].reach = 0;
  });
  std::stable_sort(arms.begin(), arms.end(),
                   [](const Arm& a, const Arm& b) { return a.reach < b.reach; });
  Arm& typical = arms[arms.size() * 2 / 3];
  if (typical.reach < kArm) return std::nullopt;
  std::sort(typical.rows.begin(), typical.rows.end());
  return Finding{.kind = "branching",
                 .message =
                     "The rows fork: they have a third arm, or a separate group to one side, "
                     "which one curve can only leave out or visit by doubling back.",
                 .advice = "Fit lineages from a root, or fit each group to its own rows.",
                 .evidence = {{"arm_length_in_scatters", typical.reach}},
                 .rows = std::move(typical.rows),
                 .doubt = typical.reach > kPlainArm};
}

}  // namespace midline
