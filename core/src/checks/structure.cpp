// Whether the rows are the kind of cloud that one curve describes.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "checks/checks.hpp"
#include "data/eigen.hpp"
#include "graph/graph.hpp"
#include "graph/kmeans.hpp"
#include "support/special.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// The cloud without its most isolated rows, and without the components that are only noise.
Sample core_of(const SearchSample& sample) {
  std::vector<double> isolation;
  for (const auto& links : sample.neighbours)
    isolation.push_back(links[std::min<std::size_t>(7, links.size() - 1)].length);
  std::vector<std::size_t> rows = sorted_order(isolation);
  rows.resize(rows.size() - rows.size() / 16);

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
  const SegmentIndex trunk(Path::through(select_rows(centres, longest_path(tree)), false));
  const Placement on_trunk = place_rows(core.points, trunk);

  std::vector<double> to_tree(core.size(), kInfinity);
  for (std::size_t a = 0; a < tree.size(); ++a) {
    for (const Link& link : tree[a]) {
      if (link.to < a) continue;
      const SegmentIndex edge(Path::through(select_rows(centres, std::array{a, link.to}), false));
      const Placement on_edge = place_rows(core.points, edge);
      for (std::size_t i = 0; i < core.size(); ++i)
        to_tree[i] = std::min(to_tree[i], on_edge.feet[i].squared_distance);
    }
  }
  Arm arm{0, std::sqrt(sum(to_tree) / real(core.size())), {}};
  std::vector<double> excess(core.size());
  for (std::size_t i = 0; i < core.size(); ++i) {
    excess[i] = std::sqrt(std::max(0.0, on_trunk.feet[i].squared_distance - to_tree[i]));
    if (excess[i] > 2 * arm.scatter) arm.rows.push_back(core.source[i]);
  }
  // The tree also grows twigs inside a round cluster, but they are short beside the whole.
  const double length = quantile(excess, 0.97);
  if (length > 0.1 * trunk.path().length())
    arm.reach = length / std::max(arm.scatter, 0.005 * trunk.path().length());
  return arm;
}

/// The least mean negative log-likelihood of the rows under an elliptical cloud, normal or with
/// heavier tails. It is raised by what fitting the cloud to these same rows has gained.
double surprise_of_a_cloud(const SearchSample& sample) {
  const std::size_t n = sample.points().rows();
  const double d = real(sample.points().cols());
  const double total = sum(sample.weights());
  double best = kInfinity;
  for (const double tails : {3.0, 10.0, 1000.0}) {
    std::vector<double> weights(sample.weights().begin(), sample.weights().end());
    double surprise = 0;
    for (int round = 0; round < 6; ++round) {
      const Components shape =
          principal_components(sample.points(), weights, weighted_mean(sample.points(), weights));
      const Matrix scores = shape.reduce(sample.points());
      surprise = log_gamma(tails / 2) - log_gamma((tails + d) / 2) +
                 d / 2 * std::log(tails * std::numbers::pi);
      std::vector<double> variances = shape.variances;
      for (double& variance : variances)
        surprise +=
            std::log(variance = std::max(variance, square(sample.likelihood.noise_floor()))) / 2;
      for (std::size_t i = 0; i < n; ++i) {
        double energy = 0;
        for (std::size_t j = 0; j < variances.size(); ++j)
          energy += square(scores[i][j]) / variances[j];
        surprise += sample.weights()[i] / total * (tails + d) / 2 * std::log1p(energy / tails);
        weights[i] = sample.weights()[i] * (tails + d) / (tails + energy);
      }
    }
    best = std::min(best, surprise);
  }
  return best + d * (d + 3) / sample.likelihood.effective_rows();
}

}  // namespace

std::optional<Finding> branching(const Subject& subject, const SearchSample& sample) {
  if (sample.points().cols() < 2 || sample.points().rows() < 40) return std::nullopt;
  const Sample core = core_of(sample);
  const Matrix residuals =
      place_rows(sample.points(), sample.reduce(subject.shape()).index).residuals;
  double squares = 0;
  for (std::size_t i = 0; i < residuals.rows(); ++i) {
    const Point across = residuals[i].first(core.points.cols());
    squares += dot(across, across) / real(residuals.rows());
  }

  std::vector<Arm> arms(9);
  subject.problem.workers.run(arms.size(), [&](std::size_t k) {
    arms[k] = side_arm(core, std::min(10 + 3 * k, std::max<std::size_t>(7, core.size() / 14)),
                       Random(subject.options.seed, 100 + k));
    // Too few centres cut across the coils of a single curve, and then fit worse than it does.
    if (arms[k].scatter > 1.4 * std::sqrt(squares)) arms[k].reach = 0;
  });
  std::stable_sort(arms.begin(), arms.end(),
                   [](const Arm& a, const Arm& b) { return a.reach < b.reach; });
  Arm& typical = arms[arms.size() * 2 / 3];
  if (typical.reach < 3.0) return std::nullopt;
  std::sort(typical.rows.begin(), typical.rows.end());
  return Finding{"branching",
                 "The rows fork: they have a third arm, or a separate group to one side, which one "
                 "curve can only leave out or visit by doubling back.",
                 "Fit lineages from a root, or fit each group to its own rows.",
                 {{"arm_length_in_scatters", typical.reach}},
                 std::move(typical.rows)};
}

std::optional<Finding> no_curve(const Search& free) {
  const SearchSample& sample = free.sample;
  double best = kInfinity;
  for (const Route& route : free.candidates) best = std::min(best, route.negative_log_likelihood);
  const std::vector<double>& variances = sample.space.variances;
  if (variances.size() < 2) return std::nullopt;
  // A cloud that is long and thin is a straight curve, whatever the spread of the rows along it.
  const double elongation = std::sqrt(variances[0] / variances[1]);
  const double gain = surprise_of_a_cloud(sample) - best;
  if (gain > 0.3 || elongation > 2.8) return std::nullopt;
  return Finding{"no_curve",
                 "No curve predicts the rows much better than a shapeless cloud does, so the order "
                 "may mean nothing.",
                 "Look at the data. Fewer or other columns may show a curve, if there is one.",
                 {{"gain_in_log_likelihood_per_row", gain}, {"elongation", elongation}}};
}

}  // namespace midline
