#include "search/route.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/positions.hpp"

namespace midline {
namespace {

/// The charge for crowding does not fade with more rows, which only make a cloud's lumps easier to
/// see, nor grow with the number of bends. It is cubic so that the true tips of a sine, at 0.02 to
/// 0.04, cost almost nothing. Without it the corpus's time courses lose 0.02 at two components.
constexpr double kCrowdingThatCostsOne = 0.08;

/// Such a route scores well on a narrow V, whose corner it need not turn.
bool is_miscut(const Estimate& estimate) {
  const Path& path = estimate.path();
  const std::vector<double> steps =
      steps_between(select(estimate.placed.positions, estimate.placed.order));
  if (path.closed() || steps.empty()) return false;
  const double mouth =
      std::sqrt(squared_distance(path.extended_point(0), path.extended_point(path.length())));
  return std::ranges::max(steps) >
         2 * std::max(mouth, chance_gap(path.length() / real(steps.size()), steps.size()));
}

}  // namespace

Route judged(std::string name, Estimate estimate, const SearchSample& sample) {
  const Likelihood& likelihood = sample.likelihood;
  const std::vector<double> leverage = estimate.leverages(sample.setting());
  const double df = estimate.shape.straight() ? 2 : std::max(1.0, sum(leverage));
  const double misfit =
      likelihood.negative_log(estimate.path(), estimate.placed, estimate.cutoffs, leverage);
  // Windows keep a tree from touring, and its branches crowd one another at every fork.
  const bool tree = estimate.path().skeleton() != nullptr;
  const Crowding crowding = tree ? Crowding{} : measure_crowding(estimate, sample, leverage);
  Order order(tree ? row_depths(estimate.path(), estimate.placed) : estimate.placed.positions,
              estimate.path().closed());
  const double score =
      misfit + likelihood.charge_per_df() * df + cube(crowding.share / kCrowdingThatCostsOne);
  const bool miscut = !tree && is_miscut(estimate);
  return {std::move(name), std::move(estimate), df,    misfit, score,
          crowding,        std::move(order),    miscut};
}

std::vector<std::size_t> by_score(const std::vector<Route>& routes) {
  std::vector<std::size_t> order(routes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return routes[k].score; });
  return order;
}

bool same_route(const Route& a, const Route& b) {
  constexpr double kSameLength = 0.1;
  constexpr double kSamePlace = 0.05;
  if (std::abs(std::log(a.length() / b.length())) > kSameLength) return false;
  const Placement& first = a.estimate.placed;
  const Placement& second = b.estimate.placed;
  const std::size_t n = first.order.size();
  const std::size_t stride = n / 100 + 1;
  for (std::size_t k = stride; k < n; k += stride) {
    const std::size_t i = first.order[k - stride];
    const std::size_t j = first.order[k];
    double apart = std::abs(second.positions[j] - second.positions[i]) / b.length();
    if (b.closed()) apart = std::min(apart, 1 - apart);
    if (std::abs(apart - (first.positions[j] - first.positions[i]) / a.length()) > kSamePlace)
      return false;
  }
  return true;
}

}  // namespace midline
