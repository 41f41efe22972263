#include "search/strands.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "search/thickness.hpp"

// The constants were set on benchmarks/kinds.py, with the hairpins and spirals of shapes.py as the
// cases that must not be taken for strands.

namespace midline {
namespace {

/// A tour of two strands is twice as long as the curve between them, but may leave much of one out.
constexpr double kLeastLonger = 1.1;
/// The mean squared cosine between their directions. Tours of banks, lanes and batches have 0.85
/// to 0.99, and a curve that winds across a stiff one has less.
constexpr double kLeastParallel = 0.75;
/// The share of a tour that must lie in stretches that run one way along the middle curve.
constexpr double kLeastCopied = 0.8;
/// Among sparse lanes a tour changes strand often, and not every change is seen.
constexpr std::size_t kManyLeaps = 6;
constexpr double kLeastCopiedWithMany = 0.5;
/// Stretches that advance much farther than the tour is long only follow jumps of their feet.
constexpr double kMostCopied = 1.35;
/// Strands lie within this many thicknesses of the middle curve from each other.
constexpr double kWidestSeparation = 4;
/// A change of strand must cross this share of their usual separation. The arms of a V close in.
constexpr double kLeastCrossing = 0.6;
/// The middle third of a crossing is empty with less than this share of the rows that a strand of
/// that length has. Strands five standard deviations apart spill 0.2 into it.
constexpr double kEmpty = 0.4;
/// That many rows less, since a real turn among few rows is often as empty by chance.
constexpr double kEmptyMargin = 1.2;
/// The cosine between a leap and the way that the rows on either side of it are heading.
constexpr double kMostHeading = 0.45;

double mean_squared_cosine(const Route& a, const Route& b) {
  constexpr std::size_t kEnoughRows = 100;
  const Placement& placed = a.estimate.placed;
  std::vector<double> one(a.path().dimensions());
  std::vector<double> other(one.size());
  double total = 0;
  double count = 0;
  for (std::size_t k = 0; k < placed.order.size(); k += placed.order.size() / kEnoughRows + 1) {
    a.path().tangent(placed.feet[placed.order[k]].place, one);
    b.path().tangent(b.estimate.placed.feet[placed.order[k]].place, other);
    total += square(dot(one, other));
    ++count;
  }
  return total / count;
}

/// How far apart the tour's strands usually run, where it has another within `reach`.
double usual_separation(const Route& tour, const SearchSample& sample, double reach) {
  constexpr std::size_t kProbes = 48;
  const Placement& placed = tour.estimate.placed;
  Matrix feet = sample.points();
  add_scaled(feet.values(), -1, placed.residuals.values());
  PointSet set(feet);
  std::vector<double> separations;
  for (std::size_t k = 0; k < feet.rows(); k += feet.rows() / kProbes + 1) {
    const std::size_t probe = placed.order[k];
    set.measure(feet[probe]);
    double least = square(reach);
    for (std::size_t i = 0; i < feet.rows(); ++i) {
      double along = std::abs(placed.positions[i] - placed.positions[probe]);
      if (tour.closed()) along = std::min(along, tour.length() - along);
      if (along > 2 * reach) least = std::min(least, set.squared_distances()[i]);
    }
    if (least < square(reach)) separations.push_back(std::sqrt(least));
  }
  return separations.empty() ? kInfinity : quantile(separations, 0.5);
}

/// A strand is seen within this many separations of where the tour leaves it.
constexpr double kStrandWindow = 2.5;

enum class Change { kNone, kTurn, kLeap };

/// A tour's inliers in its order, with their offsets from the middle curve.
class Sequence {
 public:
  Sequence(const Route& tour, const Route& middle, const SearchSample& sample)
      : rows_(tour.estimate.inliers()),
        positions_(select(tour.estimate.placed.positions, rows_)),
        offsets_(select_rows(middle.estimate.placed.residuals, rows_)),
        points_(select_rows(sample.points(), rows_)),
        running_(rows_.size() + 1, offsets_.cols()) {
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      assign(running_[k + 1], running_[k]);
      add_scaled(running_[k + 1], 1, offsets_[k]);
    }
  }

  [[nodiscard]] std::span<const std::size_t> rows() const { return rows_; }

  /// What the tour does between row k and the one before, when strands are this far apart.
  [[nodiscard]] Change change_at(std::size_t k, double separation) const {
    const double reach = kStrandWindow * separation;
    constexpr std::size_t kFewestOnAStrand = 6;
    if (k < kFewestOnAStrand || k + kFewestOnAStrand > rows_.size()) return Change::kNone;
    const std::size_t from = std::min(rank(positions_[k - 1] - reach), k - kFewestOnAStrand);
    const std::size_t to = std::max(rank(positions_[k] + reach), k + kFewestOnAStrand);
    const std::vector<double> before = mean(from, k);
    std::vector<double> across = difference(mean(k, to), before);
    const double apart = normalise(across);
    if (apart < kLeastCrossing * separation) return Change::kNone;
    const auto way = [&](std::size_t m) {
      return (dot(offsets_[m], across) - dot(before, across)) / apart;
    };
    if (way(k - 1) > 0.5 || way(k) < 0.5) return Change::kNone;
    // An offset also flips where a row's foot jumps to another part of the middle curve.
    if (dot(difference(points_[k], points_[k - 1]), across) <
        kLeastCrossing * (way(k) - way(k - 1)) * apart)
      return Change::kNone;

    const double near = 0.75 * apart;
    const std::size_t first = std::max(from, rank(positions_[k - 1] - near));
    const std::size_t last = std::max(k + 1, std::min(to, rank(positions_[k] + near)));
    if (dot(difference(mean(k, last), mean(first, k)), across) < kLeastCrossing * apart)
      return Change::kNone;
    // At a gap that chance has left, the rows were already heading that way.
    for (std::vector<double> heading :
         {difference(points_[k - 1], points_[from]), difference(points_[to - 1], points_[k])}) {
      if (normalise(heading) > 0 && dot(heading, across) > kMostHeading) return Change::kNone;
    }
    double on_the_way = 0;
    for (std::size_t m = first; m < last; ++m)
      on_the_way += std::abs(way(m) - 0.5) < 1.0 / 6 ? 1 : 0;
    const double spacing = std::max((positions_[k - 1] - positions_[from]) / real(k - 1 - from),
                                    (positions_[to - 1] - positions_[k]) / real(to - 1 - k));
    const double expected = apart / 3 / spacing;
    return on_the_way <= std::max(0.0, kEmpty * expected - kEmptyMargin) ? Change::kLeap
                                                                         : Change::kTurn;
  }

 private:
  [[nodiscard]] std::size_t rank(double position) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(positions_, position) -
                                    positions_.begin());
  }
  [[nodiscard]] std::vector<double> mean(std::size_t from, std::size_t to) const {
    std::vector<double> result = difference(running_[to], running_[from]);
    scale_by(result, 1 / real(to - from));
    return result;
  }

  std::vector<std::size_t> rows_;
  std::vector<double> positions_;
  Matrix offsets_;
  Matrix points_;
  Matrix running_;
};

/// The sum over the stretches between `cuts` of how far each advances in `along`, from its first
/// row to its last. A stretch that turns back, or goes round twice, advances less than its length.
double advance(std::span<const std::size_t> rows, std::span<const std::size_t> cuts,
               std::span<const double> along, double whole, bool closed) {
  double total = 0;
  for (std::size_t stretch = 0; stretch <= cuts.size(); ++stretch) {
    const std::size_t end = stretch < cuts.size() ? cuts[stretch] : rows.size();
    double own = 0;
    for (std::size_t k = stretch == 0 ? 1 : cuts[stretch - 1] + 1; k < end; ++k) {
      const double step = along[rows[k]] - along[rows[k - 1]];
      own += closed ? std::remainder(step, whole) : step;
    }
    total += std::min(std::abs(own), whole);
  }
  return total;
}

}  // namespace

Strands compare_strands(const Route& tour, const Route& middle, const SearchSample& sample) {
  constexpr double kSameOrder = 0.995;
  if (tour.length() < kLeastLonger * middle.length() || agreement(tour, middle) > kSameOrder ||
      mean_squared_cosine(tour, middle) < kLeastParallel)
    return {};
  const double width = thickness(middle, tour, sample.weights());
  const double separation = usual_separation(tour, sample, kWidestSeparation * width);
  if (std::isinf(separation)) return {};
  const Sequence sequence(tour, middle, sample);
  std::vector<std::size_t> cuts;
  bool changes = false;
  for (std::size_t k = 1; k < sequence.rows().size(); ++k) {
    const Change change = sequence.change_at(k, separation);
    changes = changes || change != Change::kNone;
    if (change == Change::kLeap) cuts.push_back(k);
  }
  const double by_rank = advance(sequence.rows(), cuts, middle.order.ranks(), 1, middle.closed());
  const double copied = advance(sequence.rows(), cuts, middle.estimate.placed.positions,
                                middle.length(), middle.closed()) /
                        tour.length();
  if (by_rank < kLeastLonger ||
      copied < (cuts.size() >= kManyLeaps ? kLeastCopiedWithMany : kLeastCopied) ||
      copied > kMostCopied)
    return {changes, 0};
  return {changes, by_rank};
}

}  // namespace midline
