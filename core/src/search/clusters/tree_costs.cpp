#include "search/clusters/tree_costs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/neighbours.hpp"
#include "search/clusters/branches.hpp"
#include "search/clusters/contacts.hpp"

namespace midline {
namespace {

// The weights were set together, on the real trees and time courses of the benchmarks, with their
// own labels and with Leiden's, and on seeds 1 to 9 of the simulated trees.
/// A link costs its gap, and these for the distance between the centres, for the log of how much
/// farther apart the nearest rows are than neighbours, and for the log of how few links are shared.
constexpr double kPerDistance = 0.02;
constexpr double kPerParting = 0.7;
constexpr double kPerUnshared = 0.35;
/// A step past a parent is free when the direct link is this open and the detour closes it.
constexpr double kPlainDetour = 0.76;
constexpr double kPerDetour = 0.87;
/// Centres that are nearer than this tell little about each other's order.
constexpr double kSamePlace = 0.2;
/// A leaf at a tip of the rows, and one elsewhere. That costs more for the share of its far side's
/// neighbours that are in other branches.
constexpr double kPerTip = 1.1;
constexpr double kPerLeaf = 3.8;
constexpr double kPerAlongside = 17;
/// No row says what happens in empty space, so a gap is only known to within this share.
constexpr double kDoubtOfGap = 0.15;
/// Fewer shared links than this are as good as none.
constexpr double kFewShared = 0.01;
constexpr std::size_t kNear = 8;
/// Going back by a fifth of the rows' times costs as much as a gap of two thicknesses, which is
/// where clusters cease to touch. It was not fitted to data.
constexpr double kPerBackwards = 10;

/// Rows of each cluster, so many that the neighbour graph costs the same for any number of them.
Stacked some_rows(const Layout& layout, std::span<const Group> clusters) {
  const std::size_t quota = std::clamp<std::size_t>(4000 / clusters.size(), 20, 200);
  Stacked rows;
  for (const Group& group : clusters) rows.add(group.points, quota);
  rows.points = layout.entered(rows.points);
  return rows;
}

/// Whether each cluster holds most of the last rows of a branch, as seen from `root`.
std::vector<bool> tips_of(const Stacked& rows, Point root, const Workers& workers) {
  std::vector<bool> holds(rows.clusters());
  const Branching branching =
      find_branches(rows.points, PointSet(rows.points).measure(root), workers);
  for (const Branch& branch : branching.branches) {
    if (const auto holder = tip_holder(branch, branching, rows)) holds[*holder] = true;
  }
  return holds;
}

std::vector<std::size_t> cheapest(std::span<const double> costs, std::size_t own,
                                  std::size_t count) {
  std::vector<std::size_t> order = sorted_order(costs);
  std::erase(order, own);
  order.resize(std::min(count, order.size()));
  return order;
}

}  // namespace

// Ellipsoids measure overlap, and are not fooled by a few mislabelled rows. They misjudge curved
// clusters, so where the neighbour graph plainly parts two, its gap holds if it is the wider.
TreeCosts::TreeCosts(const Layout& layout, std::span<const Group> clusters, std::size_t root,
                     const Workers& workers)
    : gap_(layout.size(), layout.size()), link_(gap_), backwards_(gap_) {
  const double unit = layout.thickness();
  const Stacked rows = some_rows(layout, clusters);
  const Contacts contacts(rows, 0.01 * unit, workers);
  Fixed fixed{gap_, gap_, gap_, gap_, {}, {}};
  holds_tip_ = tips_of(rows, layout.centre(root), workers);
  const auto measure = [&](std::size_t a, std::size_t b, double between_ellipsoids) {
    const double parting = std::log(std::max(1.0, contacts.nearest(a, b) / contacts.spacing(a, b)));
    const double wider = std::max(0.0, contacts.gap(a, b) - between_ellipsoids);
    gap_[a][b] = gap_[b][a] = (between_ellipsoids + std::min(1.0, parting) * wider) / unit;
    fixed.apart[a][b] = layout.apart(a, b) / unit;
    fixed.parting[a][b] = parting;
    fixed.shared[a][b] = contacts.shared(a, b);
    fixed.gap_error[a][b] = layout.gap_error(a, b) / unit;
    link_[a][b] = gap_[a][b] + kPerDistance * fixed.apart[a][b] + kPerParting * parting -
                  kPerUnshared * std::log(fixed.shared[a][b] + kFewShared);
  };
  for (std::size_t a = 0; a < size(); ++a) {
    for (std::size_t b = 0; b < size(); ++b) measure(a, b, layout.gap(a, b));
  }
  // The widest gap takes a solve, so only pairs that might be linked get it.
  for (std::size_t a = 0; a < size(); ++a) fixed.near.push_back(cheapest(link_[a], a, 2 * kNear));
  for (std::size_t a = 0; a < size(); ++a) {
    for (const std::size_t b : fixed.near[a]) {
      const double widest = layout.widest_gap(a, b);
      measure(a, b, widest);
      measure(b, a, widest);
    }
  }
  for (std::size_t a = 0; a < size(); ++a) fixed.near[a] = cheapest(link_[a], a, kNear);

  fixed.alongside = workers.map(size(), [&](std::size_t a) {
    std::vector<std::vector<Share>> for_each_parent;
    for (const std::size_t parent : fixed.near[a]) {
      const std::vector<double> shares = contacts.beyond(a, parent);
      std::vector<Share>& others = for_each_parent.emplace_back();
      for (std::size_t k = 0; k < size(); ++k) {
        if (k != a && shares[k] > 0) others.push_back({k, shares[k]});
      }
    }
    return for_each_parent;
  });
  fixed_ = std::make_shared<const Fixed>(std::move(fixed));
}

void TreeCosts::heed(std::span<const double> times) {
  for (std::size_t a = 0; a < times.size(); ++a) {
    for (std::size_t b = 0; b < times.size(); ++b)
      backwards_[a][b] = times[a] > times[b] ? kPerBackwards * (times[a] - times[b]) : 0;
  }
}

TreeCosts TreeCosts::resampled(Random& random) const {
  TreeCosts other = *this;
  for (std::size_t a = 0; a < size(); ++a) {
    for (const std::size_t b : near(a)) {
      const double error = fixed_->gap_error[a][b] * random.normal();
      const double doubt = kDoubtOfGap * std::max(0.0, gap_[a][b]) * random.normal();
      other.gap_[a][b] = other.gap_[b][a] = gap_[a][b] + error;
      other.link_[a][b] = other.link_[b][a] = link_[a][b] + error + doubt;
    }
    // Whether a lone clump is a tip depends only on how the graph bridged the space about it.
    if (is_lone(a)) other.holds_tip_[a] = random.uniform() < 0.5;
  }
  return other;
}

bool TreeCosts::touch(std::size_t a, std::size_t b) const {
  return fixed_->shared[a][b] >= kFewShared && gap_[a][b] < 2;
}

bool TreeCosts::is_lone(std::size_t a) const {
  return std::ranges::none_of(near(a), [&](std::size_t b) { return touch(a, b); });
}

// Two branches that start together are nearer to each other than to their stem, so links alone
// would chain them. A true step past the parent leaves the direct link open, and closes most of it.
double TreeCosts::detour(std::size_t grandparent, std::size_t parent, std::size_t child) const {
  const double direct = fixed_->apart[grandparent][child];
  const double round = fixed_->apart[grandparent][parent] + fixed_->apart[parent][child];
  const double open = gap_[grandparent][child];
  const double closed = open - gap_[grandparent][parent] - gap_[parent][child];
  return kPerDetour *
         std::max(0.0, kPlainDetour * round - open * (round + kSamePlace) / (direct + kSamePlace) -
                           closed);
}

double TreeCosts::leaf(std::size_t grandparent, std::size_t parent, std::size_t leaf) const {
  const auto candidates = near(leaf);
  if (holds_tip_[leaf] || candidates.empty()) return kPerTip;
  // A parent that is not near has no side of its own, and takes that of the last that is.
  const auto which = std::find(candidates.begin(), candidates.end() - 1, parent);
  double alongside = 0;
  for (const Share& share :
       fixed_->alongside[leaf][static_cast<std::size_t>(which - candidates.begin())]) {
    if (share.cluster != parent && share.cluster != grandparent) alongside += share.of_neighbours;
  }
  return kPerLeaf + kPerAlongside * alongside;
}

}  // namespace midline
